import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { extractLinks } from '../../activities/urls/extract-links.ts';
import { normalizeUrl } from '../../activities/urls/normalize-url.ts';
import bios from '../cases/bios.json' with { type: 'json' };

test.each(bios)('bio: $name', ({ text, urls }) => {
  expect(extractLinks(text)).toEqual(urls);
});

test.each([
  ['ana.photography|bo.co.uk•cy.dev', 'ana.photography/ bo.co.uk/ cy.dev/'],
  ['ana.dev,bo.dev; cy.dev!', 'ana.dev/ bo.dev/ cy.dev/'],
  ['https://ana.dev/a,https://bo.dev/b', 'ana.dev/a bo.dev/b'],
  ['https://ana.dev/https://x', 'ana.dev/https://x'],
  ['see...ana.dev... ok', 'ana.dev/'],
  ['ANA.DEV and Bo.Com', 'ana.dev/ bo.com/'],
  ['ana.rs, kowalski.pl and bo.sh', 'ana.rs/ kowalski.pl/ bo.sh/'],
  ['ana.dev:8443/x?p=1#top', 'ana.dev:8443/x?p=1'],
  ['https://site1.test:8443/ https://127.0.0.2/', 'site1.test:8443/ 127.0.0.2/'],
  ['"https://ana.dev/a" \'bo.dev/b\' «cy.dev» “di.dev/d”', 'ana.dev/a bo.dev/b cy.dev/ di.dev/d'],
  ['[https://ana.dev/a] {bo.dev} <cy.dev> (di.dev/d)', 'ana.dev/a bo.dev/ cy.dev/ di.dev/d'],
  ['Have you seen https://ana.dev/a? Or bo.dev/b: yes; cy.dev/c!', 'ana.dev/a bo.dev/b cy.dev/c'],
  ["ana.dev's author", 'ana.dev/'],
  ['👉https://ana.dev/a👈🏽 →bo.dev ❤️cy.dev', 'ana.dev/a bo.dev/ cy.dev/'],
  ['ブログはana.jpです。博客：https://bo.cn/a，欢迎', 'ana.jp/ bo.cn/a'],
  ['https://ana.jp/日記/', 'ana.jp/%E6%97%A5%E8%A8%98/'],
  ['müller.de пример.рф', 'xn--mller-kva.de/ xn--e1afmkfd.xn--p1ai/'],
  ['Site:https://ana.dev Web:www.bo.dev', 'ana.dev/ www.bo.dev/'],
  ['_ana.dev_ `bo.dev` *https://cy.dev/c* __https://di.dev/a_b__', 'ana.dev/ bo.dev/ cy.dev/c di.dev/a_b'],
  ['[old.dev](https://ana.dev/a_(b) "Title") ![me](https://img.dev/me.png)', 'ana.dev/a_(b)'],
  ['[![badge](https://img.dev/b.svg)](https://ana.dev)', 'ana.dev/'],
  ['[ana.dev](#) [mail](mailto:me@bo.dev)', ''],
  ['ana.dev<br>bo.dev<script>cy.dev</script>', 'ana.dev/ bo.dev/'],
  ['https://ana.dev/?a=1&copy=2', 'ana.dev/?a=1&copy=2'],
  ['<a href="https://toots.dev/@bo" class="u-url mention">@bo</a> <a href="mailto:a@b.dev">a@b.dev</a>', ''],
  ['https://medium.com/@ana and toots.social/@bo', 'medium.com/@ana toots.social/@bo'],
  ['ana(dot)dev, bo [dot] co [dot] uk, cy DOT org', 'ana.dev/ bo.co.uk/ cy.org/'],
  ['I blog at ana dot net. Find me at www dot bo dot io', 'ana.net/ www.bo.io/'],
  ['Editor at ana.dev, engineer @ bo.dev', 'ana.dev/ bo.dev/'],
  ['ana [at] bo [dot] dev, ana(at)bo.dev, ana AT bo DOT dev, ana.dev at gmail.com', ''],
  ['Email: ana at bo.dev. Contact: ana @ cy.dev', ''],
  ['first dot last at bo dot com, first.last at cy.dev', ''],
  ['type/birds/ana.studio -bo.dev src/parser.rs', 'ana.studio/ bo.dev/'],
  ['Site: Ana.Studio', 'ana.studio/'],
  ['Ｗｅｂ：ａｎａ．ｄｅｖ', 'ana.dev/'],
  ['ana.dev+x@bo.dev <ana@bo.dev> @ana.dev @ana:matrix.org ana.bsky.social', ''],
  ['Senior dot net developer since the dot com bubble', ''],
  ['ASP.NET, Socket.IO, Next.js, main.rs, install.sh, cv.pdf, B.Tech, Ph.D., e.g. St.Louis', ''],
  ['I love coffee.Art is life.In Berlin', ''],
  ['ftp://ana.dev gemini://bo.dev https://user:secret@cy.dev', ''],
  ['https://l.facebook.com/l.php?u=https%3A%2F%2Fana.dev%2F%3Ffbclid%3D1&h=2', 'ana.dev/'],
  ['https://www.google.com/url?q=https://ana.dev/a&sa=D https://href.li/?https://bo.dev', 'ana.dev/a bo.dev/'],
  ['https://gate.sc?url=https%3A%2F%2Fana.dev&token=1', 'ana.dev/'],
])('%s', (text, expected) => {
  expect(extractLinks(text)).toEqual(expected ? expected.split(' ').map((url) => `https://${url}`) : []);
});

test('any text gives distinct URLs in normal form', async () => {
  const scrap = fc.oneof(
    fc.constantFrom(' ', ' dot ', ' at ', ...'ana.dev https:// <a href=" "> ]( [ ) &amp; @ / . ?'.split(' ')),
    fc.string({ unit: 'binary', maxLength: 3 }),
  );
  await fc.assert(
    fc.property(fc.array(scrap, { size: 'medium' }), (scraps) => {
      const urls = extractLinks(scraps.join(''));
      expect([...new Set(urls)].map(normalizeUrl)).toEqual(urls.map((url) => ({ url })));
    }),
    { seed: 1, numRuns: 500 },
  );
});
