import { existsSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { createHomescroll } from '../support/homescroll.ts';
import { personalPage } from '../support/pages.ts';
import { html, startWeb } from '../support/web.ts';

const web = await startWeb();
const homescroll = createHomescroll({ ...web.env, HOMESCROLL_CONTACT: 'https://example.com/crawler' });
afterAll(async () => {
  await homescroll.dispose();
  web.close();
});

test('gives a line for each URL, in order, with no services', async () => {
  const urls = [...['ann', 'shop', 'noframe', 'dead'].map((name) => web.url(name)), 'mailto:ann@example.com'];
  expect(await homescroll.json(['inspect', '--json', ...urls])).toMatchObject([
    { url: urls[0], outcome: 'page', finalUrl: urls[0], title: 'Home of ann.test', embeddable: true, personal: true },
    { url: urls[1], outcome: 'page', personal: false, confidence: expect.toSatisfy((it) => it > 0.5 && it <= 1) },
    { url: urls[2], outcome: 'page', embeddable: false },
    { url: urls[3], outcome: 'rejected', reason: 'no-such-host' },
    { url: urls[4], outcome: 'rejected', reason: 'invalid-url' },
  ]);
  expect(existsSync(homescroll.dataFolder)).toBe(false);
  for (const { headers } of web.requests)
    expect(headers['user-agent']).toMatch(/homescroll\/.*; \+https:\/\/example\.com\/crawler\)$/);
});

test('explains each step to a person, and lets no page drive the terminal', async () => {
  web.routes.set('old.test', (_, response) => response.writeHead(301, { location: web.url('new') }).end());
  web.routes.set('new.test', (_, response) => html(response, `<title>\x1b[2JHello</title>${personalPage('new')}`));
  const { stdout } = await homescroll.run(['inspect', web.url('old')]);
  expect(stdout).toMatch(
    /fetch .*robots\.txt.*HTTP 301.*HTTP 200.*validate .*may frame.*convert .*Hello.*classify .*result .*in the feed/s,
  );
  expect(stdout).not.toContain('\x1b');
});
