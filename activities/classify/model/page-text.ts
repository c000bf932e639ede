import type { Block, Draft, Page } from '../../convert/page.ts';
import { UNSPACED } from '../words.ts';
import { ANY_KEYWORD } from './keywords.ts';
import { countPronouns, findPronouns, type Language, languageOf, type PronounCounts } from './pronouns.ts';

export type ModelInput = Pick<Page, 'title' | 'description' | 'text' | 'signals'> &
  (Pick<Page, 'markdown'> | Pick<Draft, 'opening'>);

/** The model reads this much from the start of a page's text, and as much from its end. */
export const READ_LENGTH = 3000;
const OPENING_LENGTH = 400;
const FOOTER_LENGTH = 600;

/** The part of a text that the model reads. It scores the same as the whole. */
export const excerptOf = (text: string): string => (text.slice(0, READ_LENGTH) + endOf(text)).toWellFormed();
const endOf = (text: string): string => text.slice(READ_LENGTH).slice(-READ_LENGTH);

export interface Passage {
  text: string;
  lower: string;
  counts: Map<string, number>;
  wordCount: number;
  /** Those of its words that are in a list of keywords. */
  keywords: string[];
  hasUnspacedScript: boolean;
}

/** A page, cut into the pieces that features are measured on. */
export interface PageText {
  title: Passage;
  /** The description and the first lines. */
  opening: Passage;
  /** Title, description and text. */
  all: Passage;
  description: Passage;
  titleParts: string[];
  headings: string[];
  /** What follows "©" or "by". */
  credited: string[];
  language: Language;
  pronouns: PronounCounts;
  /** The end of a text that is too long for `all`, in lower case. */
  end: string;
  endPronouns: PronounCounts;
  footer: string;
  /** The names in bylines, and those of accounts that the page links to, in lower case. */
  authors: string[];
  handles: string[];
  signals: Set<string>;
}

/** Latin, Greek, Cyrillic, Hebrew, Arabic, Indic and Hangul words; or two ideographs or kana. Faster than `\p{L}`. */
const WORD = /[a-zß-öø-ӿא-\u0dffḀ-ỿ가-힣]{1,24}(?:'[a-zé]{1,8})?|[\u3040-\u30ff\u4e00-\u9fff]{2}/g;
const ADDRESS = /https?:\/\/\S+|\bwww\.\S+/g;
const TITLE_SEPARATOR = /\s[-–—/~]+\s|[|·•:,»]|'s\s|\b(?:by|of) /;
const CREDIT = /(?:©|\b[Bb]y) (?:[\d–-]{4,9},? )?([A-ZÀ-Þ]\S+ \S+)/g;
const HEADING = /\n#{1,3} (.+)/g;

export function pageTextOf(page: ModelInput): PageText {
  const text = page.text.slice(0, READ_LENGTH);
  const title = passage(page.title.slice(0, 200));
  const all = passage(`${title.text}\n${page.description}\n${text}`);
  const end = endOf(page.text).replaceAll('’', "'").toLowerCase();
  const language = languageOf(all.counts);
  return {
    title,
    opening: passage(`${page.description}\n${text.slice(0, OPENING_LENGTH)}`),
    all,
    description: passage(page.description),
    titleParts: title.text.split(TITLE_SEPARATOR).map((part) => part.trim()),
    headings: caught(HEADING, 'opening' in page ? page.opening.map(headingIn).join('') : `\n${page.markdown}`),
    credited: caught(CREDIT, all.text),
    end,
    endPronouns: findPronouns(end, language),
    footer: (all.lower.slice(-FOOTER_LENGTH) + end.slice(-FOOTER_LENGTH)).slice(-FOOTER_LENGTH),
    authors: valuesOf('author:', page.signals),
    handles: valuesOf('handle:', page.signals),
    signals: new Set(page.signals),
    language,
    pronouns: countPronouns(all.counts, all.lower, language),
  };
}

/** As Markdown has it, as far as cues can tell: with a link in it, a heading is no name. */
function headingIn({ tag, text, links }: Block): string {
  const line = links?.some(({ start }) => start < text.length) ? `${text}[]` : text;
  return /^h[1-3]$/.test(tag) ? `\n# ${line.trim()}` : tag === 'p' && text[0] === '#' ? `\n${line}` : '';
}

/** What the pattern's group catches, at each match. */
export const caught = (pattern: RegExp, text: string): string[] =>
  Array.from(text.matchAll(pattern), ([, group = '']) => group);

const valuesOf = (prefix: string, signals: string[]): string[] =>
  signals.filter((signal) => signal.startsWith(prefix)).map((signal) => signal.slice(prefix.length));

export function passage(source: string): Passage {
  const text = source.replaceAll('’', "'").replace(ADDRESS, ' ');
  const lower = text.toLowerCase();
  const counts = new Map<string, number>();
  const words = lower.match(WORD) ?? [];
  for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  const keywords: string[] = [];
  for (const word of counts.keys()) if (ANY_KEYWORD.has(word)) keywords.push(word);
  return { text, lower, counts, wordCount: words.length, keywords, hasUnspacedScript: UNSPACED.test(text) };
}
