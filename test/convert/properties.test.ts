import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { convert } from './convert.ts';

const TAGS = 'p a li h1 nav title svg math script noscript noframes template frameset blockquote form br'.split(' ');
const noise = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.constantFrom('\0', '\x1e', '&#0;', '&#xD83D;', '😀', '<!--', '<![CDATA[', '<', '"', '<a href="//b.example/(x)">'),
);
const piece = fc.oneof(
  noise,
  fc
    .tuple(fc.constantFrom('<', '</'), fc.constantFrom(...TAGS), fc.constantFrom('>', '/>', ' '))
    .map((parts) => parts.join('')),
  fc
    .tuple(fc.constantFrom('<meta name=description content', '<base href', '<a href', '<img alt', '<html lang'), noise)
    .map(([start, value]) => `${start}="${value}">`),
);
const markup = fc
  .array(fc.tuple(piece, fc.constantFrom(1, 1, 1, 1, 2, 700)), { maxLength: 40, size: 'max' })
  .map((pieces) => pieces.map(([text, times]) => text.repeat(times)).join(''));

function expectStorable(conversion) {
  JSON.stringify(conversion, (_key, value) => {
    if (typeof value === 'string') expect(value.isWellFormed() && !value.includes('\0')).toBe(true);
    return value;
  });
  if (conversion.kind !== 'page') return;
  const { title, description, markdown, text, links, signals } = conversion.page;
  expect(title.length).toBeLessThanOrEqual(1000);
  expect(description.length).toBeLessThanOrEqual(500);
  expect(markdown.length).toBeLessThanOrEqual(3000);
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(20_000);
  expect(links.length).toBeLessThanOrEqual(200);
  expect(signals.length).toBeLessThanOrEqual(100);
  expect(markdown + text).not.toMatch(/(?!\n)\p{Cc}/u);
}

const check = (...args) => fc.assert(fc.property(...args), { seed: 1, numRuns: 400 });

test('any markup gives bounded, well-formed output', async () => {
  await check(markup, fc.constantFrom('text/html', 'application/xhtml+xml'), (html, contentType) =>
    expectStorable(convert(html, { contentType })),
  );
});

test('so do any bytes under any headers', async () => {
  const charset = fc.constantFrom('utf-16be', 'iso-2022-jp', 'iso-2022-kr', 'x-user-defined', 'gb18030', 'big5');
  const response = fc.record({
    contentType: fc.oneof(
      noise,
      charset.map((label) => `text/html;charset=${label}`),
    ),
    contentEncoding: fc.oneof(noise, fc.constantFrom('gzip', 'deflate', 'br', 'zstd')),
    refresh: noise.map((url) => `9;${url}`),
  });
  await check(fc.uint8Array({ maxLength: 300, size: 'max' }), response, (body, headers) =>
    expectStorable(convert(body, headers)),
  );
});

test('so does a damaged stream', async () => {
  await check(markup, fc.nat(), (html, position) => {
    const body = gzipSync(html);
    body[position % body.length] ^= 0x55;
    expectStorable(convert(body, { contentEncoding: 'gzip' }));
  });
});
