import { isUtf8 } from 'node:buffer';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { analyse } from 'chardet';
import sniffEncoding from 'html-encoding-sniffer';
import type { HtmlType } from './media-type.ts';

/** The standard's prescan stops at 1,024 bytes, but a browser starts again when its parser meets a later declaration. */
const PRESCAN_BYTES = 128 * 1024;
const UNDECLARED = 'undeclared';

/** What browsers in each locale assume, from the HTML standard. Others assume windows-1252. */
const LEGACY_ENCODINGS: [language: RegExp, encoding: string][] = [
  [/^ja\b/, 'shift_jis'],
  [/^ko\b/, 'euc-kr'],
  [/^zh-(?:tw|hk|hant)/, 'big5'],
  [/^zh\b/, 'gb18030'],
  [/^(?:ru|uk|bg|be|sr|mk)\b/, 'windows-1251'],
  [/^(?:cs|sk|hr)\b/, 'windows-1250'],
  [/^(?:pl|hu|sl)\b/, 'iso-8859-2'],
  [/^el\b/, 'iso-8859-7'],
  [/^tr\b/, 'windows-1254'],
  [/^he\b/, 'windows-1255'],
  [/^(?:ar|fa)\b/, 'windows-1256'],
  [/^th\b/, 'windows-874'],
];

/** Latin encodings are too alike to tell apart by their bytes. */
const DETECTABLE = /^(?:shift_jis|euc-jp|euc-kr|big5|gb18030|koi8-r|windows-125[1356]|iso-8859-[5-8])$/i;
const MIN_DISTINCT_BYTES = 10;
const DETECTED_BYTES = 2048;
/** Text in another script is mostly bytes above ASCII. Latin text seldom has four together. */
const NON_LATIN_TEXT = /[\x80-\xff]{4}/;

/** Decodes by byte order mark, then header, then markup, then the look of the bytes. */
export function decodeHtml(bytes: Uint8Array, { xml, charset }: HtmlType): string {
  const sniff = (head: Uint8Array): string =>
    sniffEncoding(head, {
      xml,
      transportLayerEncodingLabel: charset?.replace(/^'(.*)'$/, '$1'),
      defaultEncoding: UNDECLARED,
      maxPrescanBytes: xml ? undefined : PRESCAN_BYTES,
    });
  const declared = sniff(charset ? bytes : withoutScripts(bytes.subarray(0, PRESCAN_BYTES)));
  return legacyHookDecode(bytes, declared === UNDECLARED ? guessEncoding(bytes) : declared);
}

const latin1 = (bytes: Uint8Array): string =>
  Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1');

/** A script may write another document, whose declaration is not this one's. */
function withoutScripts(bytes: Uint8Array): Uint8Array {
  return Buffer.from(latin1(bytes).replace(/<script\b.*?(?:<\/script|$)/gis, '<script'), 'latin1');
}

function guessEncoding(bytes: Uint8Array): string {
  if (isUtf8(withoutCutCharacter(bytes))) return 'utf-8';
  const start = latin1(bytes.subarray(0, 1024)).toLowerCase();
  const language = /<html[^>]*\slang=["']?([a-z-]+)/.exec(start)?.[1] ?? '';
  return LEGACY_ENCODINGS.find(([pattern]) => pattern.test(language))?.[1] ?? detectEncoding(bytes) ?? 'windows-1252';
}

function detectEncoding(bytes: Uint8Array): string | undefined {
  const pieces = latin1(bytes.subarray(0, PRESCAN_BYTES)).split(/[<>"\n]/);
  const sample = pieces.filter((piece) => NON_LATIN_TEXT.test(piece)).join(' ');
  // A row of ornaments repeats a few bytes.
  if (new Set(sample.match(/[\x80-\xff]/g)).size < MIN_DISTINCT_BYTES) return undefined;
  const [best] = analyse(Buffer.from(sample.slice(0, DETECTED_BYTES), 'latin1'));
  return best && DETECTABLE.test(best.name) ? best.name : undefined;
}

/** A body cut at the size limit may end inside a character. */
function withoutCutCharacter(bytes: Uint8Array): Uint8Array {
  const lead = bytes.subarray(-3).findLastIndex((byte) => byte >= 0xc0);
  return lead === -1 ? bytes : bytes.subarray(0, Math.max(0, bytes.length - 3) + lead);
}
