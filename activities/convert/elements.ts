// What HTML's parsing rules say of each element, as far as they decide what text is inside which.

export interface ElementRules {
  /** In lower case. Known names are literals, which compare faster than pieces of a page. */
  name: string;
  isVoid: boolean;
  /** In its text, `&amp;` is five characters. */
  isRawText: boolean;
  /** Whether its content is SVG or MathML. Undefined if that is as in its parent. */
  makesForeign: boolean | undefined;
  /** The innermost open element is closed first, for as long as it is one of these. */
  closes: Set<string> | undefined;
}

const words = (list: string): string[] => list.split(' ');

const VOID = words(
  'area base basefont br col command embed frame hr img input isindex keygen link meta param source track wbr',
);
const RAW_TEXT = words('script style xmp iframe noembed noframes plaintext');
const FOREIGN = words('svg math');
const HTML_IN_FOREIGN = words('mi mo mn ms mtext annotation-xml foreignobject desc title');
const HEADINGS = 'h1 h2 h3 h4 h5 h6';
const CLOSES: [opened: string, closed: string][] = [
  ['p address article aside blockquote details div dl fieldset figcaption figure footer form header hr', 'p'],
  ['main nav ol pre section table ul', 'p'],
  [HEADINGS, `${HEADINGS} p`],
  ['select input output button datalist textarea', 'input option optgroup select button datalist textarea'],
  ['option', 'option'],
  ['optgroup', 'optgroup option'],
  ['tr', 'tr th td'],
  ['th', 'th'],
  ['td', 'thead th td'],
  ['tbody tfoot', 'thead tbody'],
  ['body', 'head link script'],
  ['a', 'a'],
  ['li', 'li'],
  ['dd dt', 'dd dt'],
  ['rt rp', 'rt rp'],
];
const CLOSED_BY = new Map(
  CLOSES.flatMap(([opened, closed]) => words(opened).map((name) => [name, new Set(words(closed))] as const)),
);
const COMMON = words('html head span b i em strong small code time label font center noscript template path g use');

const rulesOf = (name: string): ElementRules => ({
  name,
  isVoid: VOID.includes(name),
  isRawText: RAW_TEXT.includes(name),
  makesForeign: FOREIGN.includes(name) || (HTML_IN_FOREIGN.includes(name) ? false : undefined),
  closes: CLOSED_BY.get(name),
});

const NAMES = [VOID, RAW_TEXT, FOREIGN, HTML_IN_FOREIGN, COMMON, ...CLOSES.flat().map(words)].flat();
// An object's keys are interned.
const INTERNED = Object.keys(Object.fromEntries(NAMES.map((name) => [name, true])));
const KNOWN = new Map(INTERNED.map((name) => [name, rulesOf(name)]));
const PLAIN = rulesOf('');

/** `name` is as the page spells it. */
export function elementNamed(name: string): ElementRules {
  const known = KNOWN.get(name);
  if (known) return known;
  const lower = name.toLowerCase();
  return KNOWN.get(lower) ?? { ...PLAIN, name: lower };
}
