// The fetcher's worker thread.
export { httpGet } from './http-get.ts';
export { consultRobots } from './robots-rules.ts';

export const ping = (): void => {};
