// The one tokenizer, for the index, queries and snippets. Postgres's own depends on the database's locale and version.
// A change to the terms that it gives needs a migration that queues every site again, as 021 does.
import { stem } from 'porter2';

export interface Word {
  /** As it is written, from `start` in the text. */
  text: string;
  start: number;
  /** In lower case and without accents. */
  folded: string;
  /** What the index has for it. A stop word has none. */
  term?: string;
  /** A second term that finds it: notepad for Notepad++, though not c for C++, and .net for the NET of ASP.NET. */
  alias?: string;
}

// Scripts without spaces between words. Each character counts as a word, and a query finds them in a row.
const UNSPACED = String.raw`[[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]&&[\p{L}\p{Nl}]]`;
// Unicode counts some apostrophes as letters. Korean is apart, as it joins its endings to foreign words.
const LETTER = String.raw`[[\p{L}\p{N}]--${UNSPACED}--\p{sc=Hangul}--[\u02b9-\u02bf]]`;
// Accents, soft hyphens and joiners.
const MARK = String.raw`[\p{M}\u00ad\u200c\u200d\u2060]`;
// As in .NET, and not in a domain name or after the end of a sentence.
const DOT = String.raw`\.(?<![${LETTER}${MARK}\p{Pe}\p{Pf}.!?]\.)(?=[a-zA-Z])`;
// As in C++ and F#.
const SIGN = String.raw`(?:[+＋]{2}|[#＃♯])(?<=\p{sc=Latin}\P{L}{1,2})(?!\p{sc=Latin})`;
const ANY_WORD = String.raw`(?:${DOT})?${LETTER}[${LETTER}${MARK}]*(?:${SIGN})?|${UNSPACED}[\p{M}\uff9e\uff9f]*|\p{sc=Hangul}+`;
// Unicode's classes are slow to test, so plain words and spaces are told without them.
const WORD = new RegExp(String.raw`[a-zA-Z\d]+(?=[ \n,.:])|(?![ \n,:])(?:${ANY_WORD})`, 'gv');
const STARTS_UNSPACED = new RegExp(`^${UNSPACED}`, 'v');

const MAX_LETTERS = 48;
// The accents of Latin, Greek and Cyrillic, the optional vowels of Hebrew and Arabic, and whatever is not seen.
const IGNORED = /[\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f\u0670\u02b9-\u02bf\p{DI}]|[^\p{L}\p{N}\p{M}.+#♯]/gu;
/** Letters that Unicode does not take apart into a plain one and an accent. */
const PLAIN: Record<string, string> = {
  ...{ ł: 'l', ø: 'o', đ: 'd', ð: 'd', ħ: 'h', ŧ: 't', ı: 'i', ŋ: 'n', ə: 'e', ɛ: 'e', ɔ: 'o', ɓ: 'b', ɗ: 'd', ƙ: 'k' },
  ...{ ß: 'ss', æ: 'ae', œ: 'oe', þ: 'th', ς: 'σ', '♯': '#' },
  // Persian and Arabic keyboards give different characters for these.
  ...{ '\u06cc': '\u064a', '\u06a9': '\u0643' },
};
const UNPLAIN = new RegExp(`[${Object.keys(PLAIN).join('')}]`, 'g');

// Snowball's list for English.
const STOP_WORDS = new Set(
  `i me my myself we our ours ourselves you your yours yourself yourselves he him his himself she her hers herself it
  its itself they them their theirs themselves what which who whom this that these those am is are was were be been
  being have has had having do does did doing a an the and but if or because as until while of at by for with about
  against between into through during before after above below to from up down in out on off over under again further
  then once here there when where why how all any both each few more most other some such no nor not only own same so
  than too very s t can will just don should now`.split(/\s+/),
);

// Snowball now stems added to add, where this package gives ad.
const KEEPS_DOUBLE = /^[aeo]([bdfgmnprt])\1(?:ed|ings?)$/;

type Forms = Pick<Word, 'folded' | 'term' | 'alias'>;

// Most words were seen a moment ago. V8 does not copy a longer piece of a text, which would keep the whole text alive.
const RECENT = { words: 30_000, letters: 12 };
const recentForms = new Map<string, Forms>();

/** At most `limit` of them, starting at the character `from`. */
export function wordsOf(page: string, from = 0, limit = Number.POSITIVE_INFINITY): Word[] {
  const words: Word[] = [];
  WORD.lastIndex = from;
  for (let found = WORD.exec(page); found && words.length < limit; found = WORD.exec(page)) {
    const { 0: text, index: start } = found;
    const { folded, term, alias } = formsOf(text);
    const followsDot = start > 0 && page[start - 1] === '.' && /^[A-Z]{2,}$/.test(text);
    if (folded) words.push({ text, start, folded, term, alias: followsDot ? `.${folded}` : alias });
  }
  return words;
}

function formsOf(text: string): Forms {
  let forms = recentForms.get(text);
  if (forms) return forms;
  const folded = fold(text);
  forms = { folded, term: termOf(folded), alias: aliasOf(folded) };
  if (recentForms.size >= RECENT.words) recentForms.clear();
  if (text.length <= RECENT.letters) recentForms.set(text, forms);
  return forms;
}

function aliasOf(folded: string): string | undefined {
  if (folded[0] !== '.' && folded.at(-1) !== '+' && folded.at(-1) !== '#') return undefined;
  const bare = folded.replace(/[.+#]/g, '');
  return bare.length > 3 ? termOf(bare) : undefined;
}

function fold(word: string): string {
  if (word.length <= MAX_LETTERS && /^[ -~]*$/.test(word)) return word.toLowerCase();
  const bare = word.normalize('NFKD').toLowerCase().replace(IGNORED, '');
  const plain = bare.replace(UNPLAIN, (letter) => PLAIN[letter] ?? letter).normalize('NFC');
  return [...plain].slice(0, MAX_LETTERS).join('');
}

export function termOf(folded: string): string | undefined {
  if (STOP_WORDS.has(folded)) return undefined;
  if (KEEPS_DOUBLE.test(folded)) return folded.slice(0, 3);
  return /^[a-z]+$/.test(folded) ? stem(folded) : folded;
}

export const isUnspaced = ({ text }: Word): boolean => STARTS_UNSPACED.test(text);

export const endOf = ({ start, text }: Word): number => start + text.length;
