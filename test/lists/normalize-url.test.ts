import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { normalizeUrl } from '../../activities/urls/normalize-url.ts';
import { siteOfFeed } from '../../activities/urls/site-of-feed.ts';

test.each([
  ['HTTP://WWW.Ana.Example:80/~Ana/../~Ana/#top', 'http://www.ana.example/~Ana/'],
  ['\u200b ana.dev\u00a0', 'https://ana.dev/'],
  ['site1.test', 'https://site1.test/'],
  ['example.com:8443/x', 'https://example.com:8443/x'],
  ['localhost:3000', 'https://localhost:3000/'],
  ['127.0.0.2:8080', 'https://127.0.0.2:8080/'],
  ['http://[::1]:8080', 'http://[::1]:8080/'],
  ['http://intranet/', 'http://intranet/'],
  ['//ana.example/x', 'https://ana.example/x'],
  ['https//ana.example', 'https://ana.example/'],
  ['http://https://ana.example', 'https://ana.example/'],
  ['https://ana.example./?', 'https://ana.example/'],
  ['bücher.example/cafe\u0301', 'https://xn--bcher-kva.example/caf%C3%A9'],
  ['medium.com/@ana', 'https://medium.com/@ana'],
  ['ana.example/?UTM_Source=x&q=a%20b+c&fbclid=1&flag', 'https://ana.example/?q=a%20b+c&flag'],
  ['ana.example/?ref=twitter', 'https://ana.example/'],
  ['uni.example/staff.php?ref=1234', 'https://uni.example/staff.php?ref=1234'],
])('%j becomes %s', (text, url) => {
  expect(normalizeUrl(text)).toEqual({ url });
});

test.each([
  ['', /no address/],
  ['ana', /not a web address/],
  ['3.12', /not a web address/],
  ['photo.jpeg', /not a web address/],
  ['ana@mail.example', /not a web address/],
  ['https://', /not a web address/],
  ['javascript:alert(1)', /only http and https/],
  ['ftp://ana.example', /only http and https/],
  ['https://ana:secret@ana.example', /password/],
  ['https://ana..example', /host name/],
  ['https://ana.example,bo', /host name/],
  ['https://ana.example/\tbo', /control character/],
  [`https://ana.example/${'é'.repeat(400)}`, /2,048/],
])('%j is refused', (text, problem) => {
  expect(normalizeUrl(text).problem).toMatch(problem);
});

test('the limit is 2,048 characters exactly', () => {
  const longest = 'https://ana.example/'.padEnd(2048, 'a');
  expect(normalizeUrl(longest)).toEqual({ url: longest });
  expect(normalizeUrl(`${longest}a`)).toHaveProperty('problem');
});

const scraps = fc.oneof(
  fc.constantFrom(
    ...'/ // . .. ? & # % %2e @ : \\ = utm_a=1 feed rss.xml index.php tags ?feed=rss2 é ß'.split(' '),
    ' ',
  ),
  fc.string({ unit: 'binary', maxLength: 3 }),
);
const addresses = fc
  .tuple(fc.oneof(fc.webUrl(), fc.domain(), fc.constantFrom('http://', 'a.test/')), fc.array(scraps))
  .map(([start, rest]) => start + rest.join(''));

test('normal form is idempotent, is valid WHATWG, and survives the feed rule', async () => {
  await fc.assert(
    fc.property(addresses, (text) => {
      const { url } = normalizeUrl(text);
      fc.pre(url !== undefined);
      expect(normalizeUrl(url)).toEqual({ url });
      expect(new URL(url)).toMatchObject({ href: url, hash: '', username: '', password: '' });
      const site = siteOfFeed(url);
      expect(normalizeUrl(site.url)).toEqual(site);
      expect(siteOfFeed(site.url)).toEqual(site);
    }),
    { seed: 1, numRuns: 2000 },
  );
});
