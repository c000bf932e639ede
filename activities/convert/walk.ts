import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';
import { Tokenizer, type TokenizerCallbacks } from 'htmlparser2';
import { type ElementRules, elementNamed } from './elements.ts';

/** Only the attributes that are read, always in one shape, which is faster than a dictionary for each element. */
const noAttributes = () => ({
  class: undefined,
  href: undefined,
  id: undefined,
  src: undefined,
  alt: undefined,
  style: undefined,
  rel: undefined,
  type: undefined,
  role: undefined,
  name: undefined,
  content: undefined,
  property: undefined,
  hidden: undefined,
  itemtype: undefined,
  title: undefined,
  onload: undefined,
  rows: undefined,
  cols: undefined,
  height: undefined,
  lang: undefined,
  'xml:lang': undefined,
  'http-equiv': undefined,
});

export type Attributes = Record<keyof ReturnType<typeof noAttributes>, string | undefined>;

const ATTRIBUTE_NAMES = new Map(Object.keys(noAttributes()).map((name) => [name, name as keyof Attributes]));

/** Every `open` is matched by one `close`. */
export interface Visitor {
  open(name: string, attributes: Attributes): void;
  close(name: string): void;
  text(text: string): void;
}

/** Streams a document to a visitor, in linear time. */
export function walk(markup: string, xml: boolean, visitor: Visitor): void {
  const html = xml || !markup.includes('<!--') ? markup : withoutNestedScripts(markup);
  // A tokenizer that looks for entities must stop at every character, so they are decoded afterwards.
  const options = { recognizeSelfClosing: xml, decodeEntities: false };
  const tokenizer = new SkippingTokenizer(options, new ElementStack(html, xml, visitor));
  tokenizer.write(html);
  tokenizer.end();
}

/**
 * In `<script><!-- document.write("<script></script>") --></script>`, common on old pages, a browser passes over the
 * inner end tag. htmlparser2 does not, and would take the rest of the code for prose.
 */
function withoutNestedScripts(html: string): string {
  return html.replace(/(<script\b[^<>]*>\s*)<!--(.*?)(-->|$)/gis, (whole, start, code: string, end) => {
    const tags = code.match(/<\/?script(?=[\s>])/gi) ?? [];
    const isNested = end && tags.length > 0 && tags.every((tag, at) => tag.includes('/') === (at % 2 === 1));
    return isNested && tags.length % 2 === 0 ? start : whole;
  });
}

/** Passes over scripts, styles, text and values such as an SVG's paths with one native search each. */
class SkippingTokenizer extends Tokenizer {}
Object.assign(SkippingTokenizer.prototype, {
  fastForwardTo(this: { buffer: string; index: number }, code: number): boolean {
    const found = this.buffer.indexOf(String.fromCharCode(code), this.index + 1);
    this.index = found < 0 ? this.buffer.length - 1 : found;
    return found >= 0;
  },
});

const NO_ATTRIBUTES: Attributes = noAttributes();
const [ROOT, FORM, IMG] = [elementNamed(''), elementNamed('form'), elementNamed('img')];

/**
 * Turns tokens into elements. htmlparser2's own `Parser` takes three times as long as its tokenizer, and time in
 * proportion to the depth for every tag, which unclosed tags make quadratic.
 */
class ElementStack implements TokenizerCallbacks {
  readonly #html: string;
  readonly #isXml: boolean;
  readonly #visitor: Visitor;
  readonly #ancestors: ElementRules[] = [];
  /** How many of each name are open, so that a stray end tag costs no search. */
  readonly #openCounts = new Map<string, number>();
  readonly #foreign: boolean[] = [false];
  #current = ROOT;
  #opening: ElementRules | undefined;
  #attributes = NO_ATTRIBUTES;
  #key: keyof Attributes | undefined;
  #value = '';

  constructor(html: string, isXml: boolean, visitor: Visitor) {
    this.#html = html;
    this.#isXml = isXml;
    this.#visitor = visitor;
  }

  isInForeignContext(): boolean {
    return this.#foreign[this.#foreign.length - 1] === true;
  }

  onopentagname(start: number, end: number): void {
    const element = this.#elementAt(start, end);
    this.#opening = element === FORM && this.#openCounts.get('form') ? undefined : element;
    this.#attributes = NO_ATTRIBUTES;
  }

  onattribname(start: number, end: number): void {
    const name = this.#html.slice(start, end);
    this.#key = ATTRIBUTE_NAMES.get(name) ?? ATTRIBUTE_NAMES.get(name.toLowerCase());
    this.#value = '';
  }

  onattribdata(start: number, end: number): void {
    if (this.#key) this.#value += this.#html.slice(start, end);
  }

  onattribend(): void {
    if (!this.#key) return;
    if (this.#attributes === NO_ATTRIBUTES) this.#attributes = noAttributes();
    this.#attributes[this.#key] ??= this.#value.includes('&') ? decodeHTMLAttribute(this.#value) : this.#value;
  }

  onopentagend(): void {
    if (this.#opening) this.#push(this.#opening, this.#attributes);
    if (this.#opening?.isVoid) this.#pop();
    this.#opening = undefined;
  }

  onselfclosingtag(): void {
    const element = this.#opening;
    this.onopentagend();
    if (element && !element.isVoid && (this.#isXml || this.isInForeignContext())) this.#pop();
  }

  onclosetag(start: number, end: number): void {
    const element = this.#elementAt(start, end);
    const { name } = element;
    if (element === this.#current) this.#pop();
    else if (this.#openCounts.get(name)) while (this.#pop() !== name);
    else if (name === 'p' || name === 'br') {
      this.#push(element, NO_ATTRIBUTES);
      this.#pop();
    }
  }

  ontext(start: number, end: number): void {
    const text = this.#html.slice(start, end);
    const isVerbatim = this.#current.isRawText || !text.includes('&');
    this.#visitor.text(isVerbatim ? text : decodeHTML(text));
  }

  oncdata(start: number, end: number, endOffset: number): void {
    if (this.#isXml || this.isInForeignContext()) this.#visitor.text(this.#html.slice(start, end - endOffset));
  }

  onend(): void {
    this.onopentagend();
    while (this.#ancestors.length > 0) this.#pop();
  }

  onattribentity(): void {}
  ontextentity(): void {}
  oncomment(): void {}
  ondeclaration(): void {}
  onprocessinginstruction(): void {}

  #elementAt(start: number, end: number): ElementRules {
    const element = elementNamed(this.#html.slice(start, end));
    return element.name === 'image' && !this.isInForeignContext() ? IMG : element;
  }

  #push(element: ElementRules, attributes: Attributes): void {
    const { name, closes, makesForeign } = element;
    while (closes?.has(this.#current.name)) this.#pop();
    this.#ancestors.push(this.#current);
    this.#current = element;
    this.#openCounts.set(name, (this.#openCounts.get(name) ?? 0) + 1);
    if (makesForeign !== undefined) this.#foreign.push(makesForeign);
    this.#visitor.open(name, attributes);
  }

  #pop(): string {
    const { name, makesForeign } = this.#current;
    this.#current = this.#ancestors.pop() ?? ROOT;
    this.#openCounts.set(name, (this.#openCounts.get(name) ?? 1) - 1);
    if (makesForeign !== undefined) this.#foreign.pop();
    this.#visitor.close(name);
    return name;
  }
}
