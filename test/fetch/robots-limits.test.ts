// The time that these files take is in bench-robots.ts.
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { judgeUrl, ruleOf } from '../../activities/fetch/robots/match.ts';
import { consultRobots, MAX_ROBOTS_BYTES } from '../../activities/fetch/robots/rules.ts';
import { directiveInPage, directiveInRobots } from '../../activities/owners/directives.ts';

const US = 'User-agent: homescroll\n';
const LONG = `/b${'a'.repeat(2_000)}`;
const COSTLY = `Disallow: /${'*a'.repeat(1_000)}b\n`;
const plain = (text) => ({ body: Buffer.from(text) });
const gzipped = (text) => ({ body: gzipSync(text), contentEncoding: 'gzip' });
/** A file of this many bytes, with a comment between its start and its end. */
const padded = (start, end, bytes) => plain([`${start}#`.padEnd(bytes - end.length - 1), end].join('\n'));
const cut = (start, end) => padded(start, end, MAX_ROBOTS_BYTES + 1);

test.for([
  ['500,000 wildcards that match', plain(`${US}Disallow: /${'*'.repeat(500_000)}a`), LONG, false, 'leave-folder'],
  ['500,000 wildcards that do not', plain(`${US}Disallow: /${'*'.repeat(500_000)}x`), LONG, true],
  ['long patterns that nearly match', plain(US + COSTLY.repeat(250)), LONG, true],
  ['those, and a last one that matches', plain(`${US}${COSTLY.repeat(250)}Disallow: /*a$`), LONG, false, 'leave'],
  ['many agents with many rules', plain(US.repeat(11_000) + 'Allow:/b\n'.repeat(28_000)), LONG, true, 'welcome'],
  ['a last rule that ends at the limit', padded(US, 'Disallow: /', MAX_ROBOTS_BYTES), '/', false, 'leave-folder'],
  [
    'a rule after 1 MB, compressed',
    gzipped(`${US}${'Disallow: /x\n'.repeat(80_000)}Disallow: /$`),
    '/',
    false,
    'leave',
  ],

  ['too much to compare', gzipped(US + COSTLY.repeat(400)), LONG, false],
  ['the same, for a home page', gzipped(US + COSTLY.repeat(400)), '/', true],
  ['the same, for an address that lacks a letter', gzipped(US + COSTLY.repeat(400)), `/${'a'.repeat(2_000)}`, true],
  ['the same, under a longer Allow', gzipped(`${US}${COSTLY.repeat(400)}Allow: ${LONG}$`), LONG, true, 'welcome'],
  [
    'an Allow too late to compare',
    gzipped(`${US}Disallow: /\n${COSTLY.replace('Disa', 'A').repeat(400)}`),
    LONG,
    false,
  ],

  ['a cut that leaves "Disallow: /"', cut(US, 'Disallow: /'), '/', true],
  ['a cut that leaves more of a Disallow', cut(US, 'Disallow: /~a'), '/~ann/', false],
  ['a cut in an Allow', cut(`${US}Disallow: /\n`, 'Allow: /~a'), '/~ann/', false, 'leave'],
  ["a cut in another robot's name", cut('User-agent: *\nDisallow: /\n', US.trim()), '/', false],
  ['a cut before any group for us', cut('User-agent: other\nDisallow: /\n', 'User-'), '/', false],
  ['padding that inflates past the limit', gzipped(`${'#\n'.repeat(3e6)}${US}Disallow: /`), '/', false],
  ['a long page in place of the file', cut('<!doctype html>\n', '<p>'), '/', true],
])('%s', ([, file, path, allowed, directive]) => {
  const input = { file, url: `https://example.com${path}` };
  expect([consultRobots(input).allowed, directiveInRobots(input)]).toEqual([allowed, directive]);
});

test('a pattern matches what its regular expression does', async () => {
  const text = (...letters) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 8 });
  const agrees = fc.property(text('a', 'b', '/', '*'), fc.boolean(), text('a', 'b', '/'), (body, isAnchored, path) => {
    const pattern = `/${body}${isAnchored ? '$' : ''}`;
    const matches = new RegExp(`^${pattern.replaceAll('*', '.*')}`).test(`/${path}`);
    const verdict = judgeUrl([ruleOf(pattern, 'forbidden')], `https://example.com/${path}`);
    expect(verdict).toBe(matches ? 'forbidden' : 'allowed');
  });
  await fc.assert(agrees, { seed: 1, numRuns: 3_000 });
});

test.for([
  ['/café', '/caf%c3%a9'],
  ['/caf%c3%a9', '/café'],
  ['/*%', '/a b'],
  ['/%61%2f', '/a%2F'],
])('%s forbids %s', ([pattern, path]) => {
  const file = plain(`${US}Disallow: ${pattern}`);
  expect(consultRobots({ file, url: `https://example.com${path}` }).allowed).toBe(false);
});

test("an owner's page is read however many elements its head has, but not however deep", () => {
  const leave = '<meta name="homescroll" content="noindex">';
  expect(directiveInPage(plain(`<head>${'<link><style></style>'.repeat(5_000)}${leave}`))).toBe('leave');
  expect(directiveInPage(plain('<template>'.repeat(101) + leave))).toBeUndefined();
});
