import type { Look } from '../../db/quality/look.ts';
import type { ResponseFacts } from '../fetch/results.ts';
import type { Failure } from '../outcome.ts';

/** A response as it came off the wire. A 403 is converted too, but only to tell a bot wall from a plain refusal. */
export interface RawPage extends Omit<ResponseFacts, 'responseMs'> {
  /** Still compressed, and possibly cut short at the size limit. */
  body: Uint8Array;
  /** The operator has called its site personal, which overrides the guesses `spam` and `login-wall`. */
  isApproved?: boolean;
}

/** What is kept of a page. Every string is well-formed and free of NULs, so Postgres and JSON APIs take it. */
export interface Page {
  title: string;
  description: string;
  /** Its title for link previews, if that is another. */
  sharedTitle?: string;
  /** The opening of the page, on which it is classified. */
  markdown: string;
  /** The visible text, for search and embeddings. */
  text: string;
  /** The primary subtag that the page declares, such as `en`. */
  declaredLanguage?: string;
  feedUrl?: string;
  /** Its own About page. */
  aboutUrl?: string;
  /** What its `rel=canonical` names, which may be anybody's address. */
  canonicalUrl?: string;
  /** Facts about the markup, such as `rel:me`, for the classifier. */
  signals: string[];
  look?: Look;
  /** How it is tied to the pages above and below it. They are stored with its signals, but no classifier reads them. */
  ties?: string[];
  /** Links to other sites, except those that it asks not to be followed. */
  links: string[];
  /** Its site's blogrolls and other pages of links. */
  linkPages: string[];
  /** It asks crawlers to follow none of its links. */
  nofollow?: true;
  /** It is blank unless it is the top window. */
  hidesInFrame?: true;
}

/** A line of a page's opening. */
export interface Block {
  /** `p`, `li`, `blockquote` or a heading. */
  tag: string;
  text: string;
  /** The parts of the text that lead to other sites. */
  links?: { start: number; end: number; url: string }[];
}

/** Enough for the built-in model's verdict. `finishPage` makes the Markdown. */
export type Draft = Omit<Page, 'markdown'> & { opening: Block[] };

/** A `refresh` is any way in which a page stands for another: a meta refresh, a script's redirect, or a frame. */
export interface Onward {
  kind: 'refresh';
  url: string;
  /** The frameset that shows `url` beside other frames. The site is judged by `url`, but stored under this. */
  frameset?: string;
}

export type Conversion<Made = Page> = { kind: 'page'; page: Made } | Onward | Failure;
