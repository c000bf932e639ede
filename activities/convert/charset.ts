import { isUtf8 } from 'node:buffer';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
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

/** Decodes by byte order mark, then header, then markup, then the look of the bytes. */
export function decodeHtml(bytes: Uint8Array, { xml, charset }: HtmlType): string {
  const declared = sniffEncoding(bytes, {
    xml,
    transportLayerEncodingLabel: charset,
    defaultEncoding: UNDECLARED,
    maxPrescanBytes: xml ? undefined : PRESCAN_BYTES,
  });
  return legacyHookDecode(bytes, declared === UNDECLARED ? guessEncoding(bytes) : declared);
}

function guessEncoding(bytes: Uint8Array): string {
  if (isUtf8(withoutCutCharacter(bytes))) return 'utf-8';
  const start = Buffer.from(bytes.subarray(0, 1024)).toString('latin1').toLowerCase();
  const language = /<html[^>]*\slang=["']?([a-z-]+)/.exec(start)?.[1] ?? '';
  return LEGACY_ENCODINGS.find(([pattern]) => pattern.test(language))?.[1] ?? 'windows-1252';
}

/** A body cut at the size limit may end inside a character. */
function withoutCutCharacter(bytes: Uint8Array): Uint8Array {
  const lead = bytes.subarray(-3).findLastIndex((byte) => byte >= 0xc0);
  return lead === -1 ? bytes : bytes.subarray(0, Math.max(0, bytes.length - 3) + lead);
}
