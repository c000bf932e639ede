// The links source through the real CLI, Temporal and Postgres, on a small generated web.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchBrowser } from '../support/browser.ts';
import { migratedDatabase } from '../support/database.ts';
import { createHomescroll, type Homescroll, type Up } from '../support/homescroll.ts';
import { sharedTemporal } from '../support/services.ts';
import { startWeb, type Web } from '../support/web.ts';
import { generateWeb, measure } from './linked-web.ts';

const SITES = 100;
let web: Web;
let generated: ReturnType<typeof generateWeb>;
let homescroll: Homescroll;
let database: Awaited<ReturnType<typeof migratedDatabase>>;
let up: Up;

beforeAll(async () => {
  [web, database] = await Promise.all([startWeb(), migratedDatabase()]);
  generated = generateWeb(web, SITES);
  homescroll = createHomescroll({
    ...web.env,
    ...(await sharedTemporal()),
    DATABASE_URL: database.url,
    HOMESCROLL_EMBEDDING: 'off',
  });
  up = await homescroll.up();
});
afterAll(async () => {
  await homescroll.dispose();
  await database.close();
  web.close();
});

test('twenty sites lead to nine in ten of those that they reach, and nothing is fetched twice', async () => {
  await (await up.startCrawl({ source: 'file', path: homescroll.write('starts.txt', generated.starts) })).result();
  // It continues as new on the way.
  const crawl = await up.startCrawl({ source: 'links', limit: 2 * SITES, tuning: { shardsPerRun: 2 } });
  expect(await crawl.result()).toMatchObject({ state: 'done', known: 0 });

  const figures = measure(web, generated, await database.query('select url from sites'));
  expect(figures.reachable).toBeGreaterThan(SITES / 2);
  expect(figures.share).toBeGreaterThanOrEqual(0.9);
  expect(figures.ofFarm).toBe(20);
  expect(figures.homepages + figures.linkPages).toBeLessThan(1.5 * SITES);
  const asked = web.pageRequests().map(({ host, path }) => host + path);
  expect(new Set(asked).size).toBe(asked.length);
  expect(web.dns.queries.filter((name) => name.includes('spam'))).toEqual([]);
});

test('"found via" names a site that cites it', async () => {
  const sites = await database.query(`select * from sites where source = 'links' and url not like '%farm%'`);
  for (const { url, source_url } of sites) expect(generated.cites.get(source_url)).toContain(url);

  await using browser = await launchBrowser();
  const page = await browser.newPage({ viewport: { width: 1400, height: 800 } });
  const { id, source_url: citer } = sites.find(({ url }) => url.includes('.test:'));
  await page.goto(`${up.feedUrl}/s/${id}`);
  const link = page.getByText('found via').getByRole('link');
  expect(await link.getAttribute('href')).toBe(citer);
  expect(`http://${await link.innerText()}/`).toBe(citer);
});
