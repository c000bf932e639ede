// The converter's worker thread.
export { convertPage } from './convert-page.ts';
export { wordInPage, wordInRobots } from '../owners/word.ts';

export const ping = (): void => {};
