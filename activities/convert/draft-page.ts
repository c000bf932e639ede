import { deferred, rejected } from '../outcome.ts';
import { directiveInPage, removalBy } from '../owners/directives.ts';
import { readFramePolicy } from '../validate/frame-policy.ts';
import { hidesInFrame } from './behaviour/frame-guard.ts';
import { hasOtherFrames, MAY_HAVE_FRAMES, mainFrame } from './behaviour/main-frame.ts';
import { MAY_REDIRECT, scriptRedirect } from './behaviour/script-redirect.ts';
import { decodeHtml } from './charset.ts';
import { decompress } from './decompress.ts';
import { canonicalInHeader } from './link-header.ts';
import { htmlTypeOf } from './media-type.ts';
import { type Outline, readOutline } from './outline.ts';
import type { Conversion, Draft, RawPage } from './page.ts';
import { type HtmlDocument, readDocument } from './read-document.ts';
import { destinationOf, parseRefresh, sooner } from './refresh.ts';
import { loginWall, maintenanceNotice } from './stock/closed-pages.ts';
import { spam } from './stock/spam.ts';
import { starterPage } from './stock/starter-pages.ts';
import { botWall, parkedPage, placeholder } from './stock/stock-pages.ts';
import { oneLine } from './strings.ts';

/** With this much text, a page can be judged though it broke off, and without its embedded data. */
const ENOUGH_TEXT = 200;
/** A page with more text than this is judged as it is, whatever its scripts and frames. */
const LONGEST_STUB = 1_500;
const BLANK_TEXT = 100;

/** Turns a response into a page to classify, an address to go to instead, or the reason why there is neither. */
export function draftPage(raw: RawPage, maxLinks?: number): Conversion<Draft> {
  const { 'content-type': contentType, 'content-encoding': encoding = '', refresh: refreshHeader = '' } = raw.headers;
  const refusal = raw.status === 403 ? rejected('http-error', 'HTTP 403') : undefined;
  const loss = raw.isCutShort ? deferred('connection-lost', 'the page stops short') : undefined;
  const bytes = decompress(raw.body, encoding);
  if (!bytes) return refusal ?? loss ?? rejected('bad-encoding', `not valid ${oneLine(encoding, 100)}`);
  const type = bytes.length === 0 ? { xml: false } : htmlTypeOf(contentType, bytes);
  if (!type) return refusal ?? rejected('not-html', `served as ${oneLine(contentType ?? 'no type', 100)}`);

  const html = decodeHtml(bytes, type);
  const document = readDocument(html, raw.url, type.xml, maxLinks);
  // The owner's tag counts whatever else the page is, as it does in an owner's check.
  const removal =
    document.metadata.addressesUs && raw.status < 300 && removalBy(directiveInPage({ body: bytes }), raw.url);
  if (removal) return { ...rejected('noindex', 'by its tag for homescroll, at which a crawl removes it'), removal };

  const page = pageOf(document, hasNofollowHeader(raw) || document.metadata.nofollow);
  page.canonicalUrl ??= canonicalInHeader(raw.headers.link, raw.url);
  let outline: Outline | undefined;
  const outlineOf = (): Outline => (outline ??= readOutline(html, raw.url, type.xml));
  // Bot walls are tested first and `noindex` last: walls use refreshes, and walls and redirect stubs say `noindex`.
  const obstacle = botWall(page, html, outlineOf) ?? refusal;
  if (obstacle) return obstacle;

  const refresh = sooner(parseRefresh(refreshHeader, raw.url), document.metadata.refresh);
  const url = destinationOf(refresh, raw.url, page.text.length);
  if (url) return { kind: 'refresh', url };

  if (loss && page.text.length < ENOUGH_TEXT && !/<\/(?:body|html)>/i.test(html)) return loss;
  // Parking pages use scripts and frames to show their advertisements.
  const parked = parkedPage(page, html, outlineOf);
  if (parked) return parked;
  const isStub = page.text.length <= LONGEST_STUB;
  const redirect =
    isStub && MAY_REDIRECT.test(html) ? scriptRedirect(outlineOf(), page.text.length <= BLANK_TEXT) : undefined;
  const target = destinationOf(redirect, raw.url, page.text.length);
  if (target) return { kind: 'refresh', url: target };

  const stock =
    placeholder(page, html, outlineOf) ??
    (raw.isApproved ? undefined : loginWall(page, html, outlineOf)) ??
    maintenanceNotice(page, html, outlineOf) ??
    starterPage(page, html, outlineOf) ??
    (raw.isApproved ? undefined : spam(page));
  if (stock) return stock;
  if (document.metadata.noindex) return rejected('noindex');

  const frame = isStub && MAY_HAVE_FRAMES.test(html) && mainFrame(outlineOf(), page.text.length);
  // A page may frame itself under another query, to keep its music playing.
  if (frame && frame.split('?')[0] !== raw.url.split('?')[0]) {
    const isShownWhole = hasOtherFrames(outlineOf()) && readFramePolicy(raw.url, raw.headers) === null;
    return { kind: 'refresh', url: frame, ...(isShownWhole && { frameset: raw.url }) };
  }
  if (document.hasFrameGuard && hidesInFrame(outlineOf())) page.hidesInFrame = true;
  // Last, because the tests above go by how little a page shows.
  if (page.text.length < ENOUGH_TEXT) addEmbeddedText(page, document);
  return isEmpty(page) ? rejected('empty') : { kind: 'page', page };
}

/** Obeyed whichever crawler it is addressed to. */
export const hasNofollowHeader = ({ headers }: RawPage): boolean => /\bnofollow\b/i.test(headers['x-robots-tag'] ?? '');

function pageOf({ title, metadata, signals, prose, look }: HtmlDocument, nofollow: boolean): Draft {
  return {
    title,
    // A page that sets its title by script often still names itself for link previews.
    description: metadata.description || (title === '' && metadata.sharedTitle) || '',
    sharedTitle: metadata.sharedTitle === title ? undefined : metadata.sharedTitle,
    opening: prose.opening,
    text: prose.text(),
    declaredLanguage: metadata.language,
    feedUrl: metadata.feedUrl,
    aboutUrl: nofollow ? undefined : metadata.aboutUrl,
    canonicalUrl: metadata.canonicalUrl,
    signals: signals.list(),
    look,
    ties: metadata.ties.list(),
    links: nofollow ? [] : [...metadata.links],
    linkPages: nofollow ? [] : [...metadata.linkPages],
    ...(nofollow && { nofollow }),
  };
}

function addEmbeddedText(page: Draft, { prose, embedded }: HtmlDocument): void {
  const lines = embedded.lines(`${page.title}\n${page.description}\n${page.text}`);
  if (lines.length === 0) return;
  for (const line of lines) {
    prose.add(line);
    prose.endBlock('p', false);
  }
  page.opening = prose.opening;
  page.text = prose.text();
}

function isEmpty({ title, description, text, signals }: Draft): boolean {
  return (title + description + text).trim() === '' && !signals.includes('tag:frameset');
}
