// The links source through the real CLI, Temporal and Postgres, on a small generated web.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchBrowser } from '../support/browser.ts';
import { createHomescroll, type Homescroll, type Up } from '../support/homescroll.ts';
import { startWeb, type Web } from '../support/web.ts';
import { generateWeb, measure } from './linked-web.ts';

const SITES = 200;
let web: Web;
let generated: ReturnType<typeof generateWeb>;
let homescroll: Homescroll;
let up: Up;

beforeAll(async () => {
  web = await startWeb();
  generated = generateWeb(web, SITES);
  homescroll = createHomescroll(web.env);
  up = await homescroll.up();
});
afterAll(async () => {
  await homescroll.dispose();
  web.close();
});

test('an empty index is told what to do, and is no failure', async () => {
  const { code, stdout, stderr } = await homescroll.run(['crawl', 'links']);
  expect(code).toBe(0);
  expect(stderr).toMatch(/^links: the index has no sites whose links could be followed; crawl a list/m);
  expect(stdout).toMatch(/^Harvested 0 URLs from 0 sites\.$/m);
});

test('twenty sites lead to nine in ten of those that they reach, in two crawls that fetch nothing twice', async () => {
  await (await up.startCrawl({ source: 'file', path: homescroll.write('starts.txt', generated.starts) })).result();
  const first = await (await up.startCrawl({ source: 'links', limit: 30 })).result();
  expect(first).toMatchObject({ state: 'done', candidates: 30, known: 0 });
  // It continues as new on the way.
  const second = await up.startCrawl({ source: 'links', depth: 10, limit: 2 * SITES, tuning: { shardsPerRun: 2 } });
  expect(await second.result()).toMatchObject({ state: 'done', known: 0 });

  const figures = measure(web, generated, await homescroll.query('select url from sites'));
  expect(figures.reachable).toBeGreaterThan(SITES / 2);
  expect(figures.share).toBeGreaterThanOrEqual(0.9);
  expect(figures.ofFarm).toBe(20);
  expect(figures.homepages + figures.linkPages).toBeLessThan(1.5 * SITES);
  const asked = web.pageRequests().map(({ host, path }) => host + path);
  expect(new Set(asked).size).toBe(asked.length);
  expect(web.dns.queries.filter((name) => name.includes('spam'))).toEqual([]);
});

test('"found via" names a site that cites it', async () => {
  const sites = await homescroll.query(`select * from sites where source = 'links' and url not like '%farm%'`);
  for (const { url, source_url } of sites) expect(generated.cites.get(source_url)).toContain(url);

  await using browser = await launchBrowser();
  const page = await browser.newPage({ viewport: { width: 1400, height: 800 } });
  const { id, source_url: citer } = sites.find(({ url }) => url.includes('.test:'));
  await page.goto(`${up.feedUrl}/s/${id}`);
  const link = page.getByText('found via').getByRole('link');
  expect(await link.getAttribute('href')).toBe(citer);
});
