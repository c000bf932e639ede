import { draftPage } from './draft-page.ts';
import { finished } from './markdown.ts';
import type { Conversion, RawPage } from './page.ts';

/** Both steps at once, on this thread, for pages that can be trusted not to hang it. */
export const convertPage = (raw: RawPage): Conversion => finished(draftPage(raw));
