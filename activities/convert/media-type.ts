import { MIMEType } from 'node:util';

export interface HtmlType {
  xml: boolean;
  charset?: string;
}

const SNIFFED_BYTES = 1445;
const UNKNOWN_TYPES = new Set(['unknown/unknown', 'application/unknown']);
const HEADER_VALUES = /(?:"(?:[^"\\]|\\.)*"?|[^,"])+/g;
/** MIME Sniffing, "identifying a resource with an unknown MIME type". */
const HTML_START =
  /^[\t\n\f\r ]*<(?:!--|(?:!doctype html|html|head|script|iframe|h1|div|font|table|a|style|title|b|body|br|p)[\s>])/i;
/** PDF, PNG, GIF, JPEG, zip, gzip and zstd: served as HTML, these show as a screen of noise. */
const BINARY_START = /^(?:%PDF-|\x89PNG|GIF8[79]a|\xff\xd8\xff|PK\cC\cD|.\x8b\cH|\(\xb5\/\xfd)/;

/** How a browser would parse this response, or undefined if it would not show a web page. */
export function htmlTypeOf(contentType: string | undefined, bytes: Uint8Array): HtmlType | undefined {
  const { essence, charset } = extractMimeType(contentType ?? '');
  const start = Buffer.from(bytes.subarray(0, SNIFFED_BYTES)).toString('latin1');
  if (essence === 'application/xhtml+xml') return { xml: true, charset };
  const isHtml = essence === undefined || UNKNOWN_TYPES.has(essence) ? HTML_START.test(start) : essence === 'text/html';
  return isHtml && !BINARY_START.test(start) ? { xml: false, charset } : undefined;
}

/** Fetch, "extract a MIME type": of repeated headers the last valid one counts, and inherits the charset of its like. */
function extractMimeType(header: string): { essence?: string; charset?: string } {
  let essence: string | undefined;
  let charset: string | undefined;
  for (const value of header.match(HEADER_VALUES) ?? []) {
    const type = parseMimeType(value);
    if (!type || type.essence === '*/*') continue;
    charset = type.params.get('charset') ?? (type.essence === essence ? charset : undefined);
    essence = type.essence;
  }
  return { essence, charset };
}

function parseMimeType(value: string): MIMEType | undefined {
  try {
    // Browsers also take a space for the semicolon, as in `text/html charset=utf-8`.
    return new MIMEType(value.trim().replace(/^([^\s;]+)\s+(?=charset=)/i, '$1;'));
  } catch {
    return undefined;
  }
}
