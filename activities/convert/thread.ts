// The converter's worker thread.
export { convertPage } from './convert-page.ts';

export const ping = (): void => {};
