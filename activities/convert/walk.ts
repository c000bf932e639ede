import { Parser } from 'htmlparser2';

export type Attributes = Record<string, string | undefined>;

/** Every `open` is matched by one `close`. */
export interface Visitor {
  open(name: string, attributes: Attributes): void;
  close(name: string): void;
  text(text: string): void;
}

/** htmlparser2 takes time in proportion to the depth for every tag, so unclosed tags make it quadratic. */
const MAX_DEPTH = 160;
/** Starting afresh inside one of these would turn what it hides into text. */
const OPAQUE = /^(?:script|style|title|textarea|iframe|noframes|noembed|xmp|noscript|template|svg|select)$/;
const MAX_OPAQUE_DEPTH = MAX_DEPTH + 32;

/** Streams a document to a visitor in linear time: past a depth limit, all is closed and a new parser takes over. */
export function walk(html: string, xml: boolean, visitor: Visitor): void {
  for (let rest = html; rest !== ''; ) rest = walkUntilTooDeep(rest, xml, visitor);
}

function walkUntilTooDeep(html: string, xml: boolean, visitor: Visitor): string {
  const stack: string[] = [];
  let rest: string | undefined;
  const parser = new Parser(
    {
      onopentag(name, attributes) {
        stack.push(name);
        visitor.open(name, attributes);
        if (stack.length > MAX_DEPTH && (stack.length > MAX_OPAQUE_DEPTH || !stack.some((tag) => OPAQUE.test(tag)))) {
          rest = html.slice(parser.endIndex + 1);
          parser.pause();
        }
      },
      onclosetag(name) {
        // A tag cut off by the end of the input is closed without having been opened.
        if (stack.at(-1) !== name) return;
        stack.pop();
        visitor.close(name);
      },
      ontext: (text) => visitor.text(text),
    },
    { recognizeSelfClosing: xml, recognizeCDATA: xml },
  );
  parser.end(html);
  for (const name of stack.reverse()) visitor.close(name);
  return rest ?? '';
}
