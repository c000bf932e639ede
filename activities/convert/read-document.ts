import type { Look } from '../../db/quality/look.ts';
import { isFrameGuard } from './behaviour/frame-guard.ts';
import { EmbeddedText } from './embedded-text.ts';
import { LookReader } from './look.ts';
import { Metadata } from './metadata.ts';
import { Prose } from './prose.ts';
import { Signals } from './signals.ts';
import { oneLine } from './strings.ts';
import { type Attributes, type Visitor, walk } from './walk.ts';

const MAX_TITLE_LENGTH = 1000;
/** With less visible text than this, a page is also judged on what it shows later or instead. */
const THIN_TEXT = 200;

export interface HtmlDocument {
  title: string;
  metadata: Metadata;
  signals: Signals;
  prose: Prose;
  embedded: EmbeddedText;
  look: Look;
  /** A script asks whether the page is in a frame. */
  hasFrameGuard: boolean;
}

/** What becomes of the text in an element. `fallback` is text that a visitor does not see at first. */
type Sink = 'prose' | 'fallback' | 'title' | 'json-ld' | 'script' | 'noframes' | 'nowhere';

/** What an element passes down to its children. */
interface Context {
  sink: Sink;
  /** Inside `noscript` or `template`, elements have no effect in a browser. */
  inert: boolean;
  foreign: boolean;
  menu: boolean;
  block: string;
  link?: string;
}

const words = (list: string): Set<string> => new Set(list.split(' '));
const UNREAD = words('script style template textarea select datalist iframe noembed title desc metadata annotation rp');
const KEPT_BLOCKS = words('h1 h2 h3 h4 h5 h6 li blockquote');
const BLOCKS = words(
  'address article aside blockquote body br caption center dd details dialog div dl dt fieldset figcaption figure ' +
    'footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav noscript ol p pre section summary table tr ul',
);
/** Usually set apart by style, with no space in the markup. */
const SPACED = words('a button td th label img time');
const HIDING_STYLE = /display\s*:\s*none/i;
const CONSENT_BANNER =
  /(?:cookie|gdpr|consent)[-_]?(?:banner|notice|consent|bar|law|popup|modal|dialog)|onetrust|cookiebot/i;
const SCRIPT_NOTICE = /javascript/i;

const ROOT: Context = { sink: 'prose', inert: false, foreign: false, menu: false, block: 'p' };

/** Reads everything that is kept of a page, in one pass over its markup. */
export function readDocument(html: string, url: string, xml: boolean, maxLinks?: number): HtmlDocument {
  const reader = new DocumentReader(new Metadata(url, maxLinks));
  walk(html, xml, reader);
  return reader.finish();
}

class DocumentReader implements Visitor {
  readonly #metadata: Metadata;
  readonly #signals = new Signals();
  readonly #look = new LookReader();
  readonly #prose = new Prose();
  readonly #fallback = new Prose();
  readonly #embedded = new EmbeddedText();
  readonly #ancestors: Context[] = [];
  #context = ROOT;
  #title?: string;
  #noframes = '';
  #hasFrameGuard = false;

  constructor(metadata: Metadata) {
    this.#metadata = metadata;
  }

  open(name: string, attributes: Attributes): void {
    this.#separate(name);
    const parent = this.#context;
    const context: Context = {
      sink: this.#sinkOf(name, attributes),
      inert: parent.inert || name === 'noscript' || name === 'template',
      foreign: parent.foreign || name === 'svg' || name === 'math',
      menu: parent.menu || name === 'nav' || attributes.role === 'navigation',
      block: KEPT_BLOCKS.has(name) ? name : parent.block,
      link: parent.link,
    };
    this.#ancestors.push(parent);
    this.#context = context;
    if (context.sink === 'title') this.#title = '';
    if (context.inert || (context.foreign && name !== 'a')) return;

    this.#metadata.read(name, attributes);
    this.#look.read(name, attributes);
    this.#signals.read(name, attributes, this.#ancestors.length);
    const href = name === 'a' || name === 'area' ? attributes.href : name === 'frame' ? attributes.src : undefined;
    if (href) {
      const external = this.#metadata.follow(href, attributes.rel);
      this.#signals.readLink(href, external);
      context.link = external && external.origin + external.pathname;
    }
    if (attributes.onload) this.#hasFrameGuard ||= isFrameGuard(attributes.onload);
    if (name === 'img' && attributes.alt) this.#fallback.add(` ${attributes.alt} `);
  }

  close(name: string): void {
    this.#separate(name);
    this.#context = this.#ancestors.pop() ?? ROOT;
  }

  text(text: string): void {
    const { sink, link, inert } = this.#context;
    if (sink === 'prose') {
      this.#prose.add(text, link);
      this.#signals.readText(text, this.#ancestors.length);
    } else if (sink === 'json-ld') {
      this.#signals.readJsonLd(text);
      this.#embedded.add(text, true);
    } else if (sink === 'script') {
      this.#embedded.add(text, false);
      this.#hasFrameGuard ||= isFrameGuard(text);
    } else if (sink === 'fallback' && !(inert && SCRIPT_NOTICE.test(text))) this.#fallback.add(text);
    else if (sink === 'title') this.#title += text;
    else if (sink === 'noframes') this.#noframes += text;
  }

  finish(): HtmlDocument {
    // The parser hands over `noframes` as raw text, but it is markup, and all the text that a frameset has.
    this.#context = { ...ROOT, sink: 'fallback', inert: true };
    walk(this.#noframes, false, this);
    this.#prose.endBlock('p', false);
    this.#fallback.endBlock('p', false);
    if (this.#prose.length < THIN_TEXT) {
      for (const line of this.#fallback.text().split('\n')) {
        this.#prose.add(line);
        this.#prose.endBlock('p', false);
      }
    }
    if (this.#metadata.feedUrl) this.#signals.add('feed');
    const title = oneLine(this.#title ?? '', MAX_TITLE_LENGTH);
    return {
      title,
      metadata: this.#metadata,
      signals: this.#signals,
      prose: this.#prose,
      embedded: this.#embedded,
      look: this.#look.look,
      hasFrameGuard: this.#hasFrameGuard,
    };
  }

  #sinkOf(name: string, { type, hidden, style, id = '', class: classes = '' }: Attributes): Sink {
    const { sink, inert, foreign } = this.#context;
    if (name === 'title' && this.#title === undefined && !inert && !foreign) return 'title';
    if (name === 'script' && type === 'application/ld+json') return 'json-ld';
    if (name === 'script') return 'script';
    if (sink === 'nowhere' || UNREAD.has(name)) return 'nowhere';
    if (name === 'noframes') return 'noframes';
    if (name === 'div' && (CONSENT_BANNER.test(id) || CONSENT_BANNER.test(classes))) return 'fallback';
    if (name === 'noscript' || hidden !== undefined || (style && HIDING_STYLE.test(style))) return 'fallback';
    return sink;
  }

  #separate(name: string): void {
    const { sink, block, menu } = this.#context;
    const prose = sink === 'prose' ? this.#prose : this.#fallback;
    if (BLOCKS.has(name)) prose.endBlock(block, menu);
    else if (SPACED.has(name)) prose.gap();
  }
}
