// The converter's worker thread.
import { nameThread } from '../runtime/name-thread.ts';

export { readPosts } from '../feeds/read-posts.ts';
export { directiveInPage, directiveInRobots } from '../owners/directives.ts';
export { draftPage } from './draft-page.ts';
export { readFeedAuthors } from './feed-authors.ts';
export { readLinkPage } from './link-page.ts';

export const ping = (): void => {};

nameThread('convert');
