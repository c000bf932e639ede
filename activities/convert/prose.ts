import type { Block } from './page.ts';
import { cut, cutBytes } from './strings.ts';

export const MAX_TEXT_BYTES = 20_000;
const OPENING_LENGTH = 2000;
/** Menus and URLs say little for their length, so each gets only a share of the opening. */
const MENU_LENGTH = 200;
const URLS_LENGTH = 200;
const MAX_SHOWN_URL_LENGTH = 60;

const UNTIDY = /[^ -~\xa1-\u167f\u2010-\u2027\u3001-\ufefe]| {2}/;
const WORD_START = /^[\p{L}\p{N}]/u;

const tidy = (text: string): string => text.replaceAll('\0', '').replace(/[\s\p{Cc}]+/gu, ' ');

/** Gathers a page's text, a line for each block, and the blocks that it opens with. */
export class Prose {
  readonly opening: Block[] = [];
  #lines: string[] = [];
  #length = 0;
  #line = '';
  #gap: 'none' | 'possible' | 'certain' = 'none';
  #links: Block['links'];
  #room = { text: OPENING_LENGTH, menu: MENU_LENGTH, urls: URLS_LENGTH };

  get length(): number {
    return this.#length;
  }

  /** `url` is where the text links to, if that is another site. */
  add(text: string, url?: string): void {
    if (this.#length + this.#line.length >= MAX_TEXT_BYTES) return;
    if (text.trim() === '') {
      this.#gap = 'certain';
      return;
    }
    const spaced = UNTIDY.test(text) ? tidy(text) : text;
    const words = spaced.trim().slice(0, MAX_TEXT_BYTES);
    if (spaced[0] === ' ' || (this.#gap === 'possible' && WORD_START.test(words))) this.#gap = 'certain';
    if (words === '') return;
    if (this.#gap === 'certain' && this.#line !== '') this.#line += ' ';
    const start = this.#line.length;
    this.#line += words;
    this.#gap = spaced.endsWith(' ') ? 'certain' : 'none';
    if (url !== undefined) this.#markLink(start, url);
  }

  /** Keeps the next word, if one follows, from running into the last. */
  gap(): void {
    if (this.#gap === 'none') this.#gap = 'possible';
  }

  /** Ends the current line. `tag` is the element that stands for it in the opening. */
  endBlock(tag: string, isMenu: boolean): void {
    if (this.#line === '') return;
    const line = this.#line;
    this.#lines.push(line);
    this.#length += line.length + 1;
    if (this.#room.text > 0 && (!isMenu || this.#room.menu > 0)) this.#extendOpening(line, tag, isMenu);
    this.#line = '';
    this.#links = undefined;
  }

  text(): string {
    return cutBytes(this.#lines.join('\n'), MAX_TEXT_BYTES);
  }

  #markLink(start: number, url: string): void {
    const last = this.#links?.at(-1);
    if (last?.url === url && start - last.end <= 1) {
      last.end = this.#line.length;
    } else if (url.length <= Math.min(MAX_SHOWN_URL_LENGTH, this.#room.urls)) {
      this.#room.urls -= url.length;
      this.#links ??= [];
      this.#links.push({ start, end: this.#line.length, url });
    }
  }

  #extendOpening(line: string, tag: string, isMenu: boolean): void {
    const shown = cut(line, this.#room.text);
    this.#room.text -= shown.length + 1;
    if (isMenu) this.#room.menu -= shown.length + 1;
    this.opening.push({ tag, text: shown, links: this.#links });
  }
}
