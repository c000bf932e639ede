// The converter's worker thread.

export { wordInPage, wordInRobots } from '../owners/word.ts';
export { convertPage } from './convert-page.ts';

export const ping = (): void => {};
