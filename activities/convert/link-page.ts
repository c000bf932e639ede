import { Parser } from 'htmlparser2';
import { type Failure, rejected } from '../outcome.ts';
import { decodeHtml } from './charset.ts';
import { decompress } from './decompress.ts';
import { draftPage, hasNofollowHeader } from './draft-page.ts';
import type { Page, RawPage } from './page.ts';
import { bareHost, webUrl } from './web-url.ts';

export type PageLinks = { kind: 'links'; isOpml?: true } & Pick<Page, 'links' | 'linkPages'>;

const MAX_LINKS = 1_000;
/** OPML is served under every type, HTML among them, so only its first element tells. */
const OPML_START = /^[^<]*(?:<[?!][^>]*>[^<]*)*<opml\b/i;
const SNIFFED_BYTES = 2_048;
// htmlparser2 takes time in proportion to the depth for every tag.
const MAX_DEPTH = 100;

/** The links of a blogroll, in HTML or in OPML. */
export function readLinkPage(raw: RawPage): PageLinks | Failure {
  const bytes = decompress(raw.body, raw.headers['content-encoding']);
  if (!bytes) return rejected('bad-encoding');
  if (raw.status < 300 && OPML_START.test(Buffer.from(bytes.subarray(0, SNIFFED_BYTES)).toString('latin1'))) {
    const links = hasNofollowHeader(raw) ? [] : outlinesOf(decodeHtml(bytes, { xml: true }), raw.url);
    return { kind: 'links', isOpml: true, links, linkPages: [] };
  }

  const headers = { ...raw.headers, 'content-encoding': undefined };
  const result = draftPage({ ...raw, headers, body: bytes }, MAX_LINKS);
  if (result.kind === 'page') return { kind: 'links', links: result.page.links, linkPages: result.page.linkPages };
  if (result.kind !== 'refresh') return result;
  // Static sites leave a meta refresh where a page has moved.
  const staysHere = bareHost(new URL(result.url)) === bareHost(new URL(raw.url));
  return { kind: 'links', links: [], linkPages: staysHere ? [result.url] : [] };
}

function outlinesOf(xml: string, base: string): string[] {
  const links = new Set<string>();
  let depth = 0;
  const parser = new Parser(
    {
      onopentag(name, { htmlurl, url, xmlurl }) {
        const address = name === 'outline' && (htmlurl || xmlurl || url);
        const link = address && webUrl(address.replace(/^feed:\/\//i, 'http://'), base);
        if (link) links.add(link.href);
        if (++depth > MAX_DEPTH || links.size >= MAX_LINKS) parser.pause();
      },
      onclosetag() {
        depth--;
      },
    },
    { xmlMode: true, lowerCaseTags: true, lowerCaseAttributeNames: true },
  );
  parser.write(xml);
  return [...links];
}
