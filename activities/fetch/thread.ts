// The fetcher's worker thread.
import { nameThread } from '../runtime/name-thread.ts';

export { httpGet } from './http-get.ts';
export { consultRobots } from './robots-rules.ts';

export const ping = (): void => {};

nameThread('fetch');
