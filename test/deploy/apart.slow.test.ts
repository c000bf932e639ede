// `serve` and `worker` as processes of their own, which is how docker-compose.yml runs them.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { operatorOf, TOKEN } from '../admin/operator.ts';
import { type Visitors, visitorsOf } from '../api/feed.ts';
import { migratedDatabase } from '../support/database.ts';
import { createHomescroll, type Homescroll } from '../support/homescroll.ts';
import type { Running } from '../support/processes.ts';
import { startTemporal } from '../support/temporal.ts';
import { startWeb, type Web } from '../support/web.ts';

let web: Web;
let database: Awaited<ReturnType<typeof migratedDatabase>>;
let temporal: Awaited<ReturnType<typeof startTemporal>>;
let homescroll: Homescroll;
let worker: Running;
let feedUrl: string;
let workerUrl: string;
let visitor: Visitors;

const health = async (origin: string) => (await fetch(`${origin}/healthz`)).status;

beforeAll(async () => {
  [web, database, temporal] = await Promise.all([startWeb(), migratedDatabase(), startTemporal()]);
  homescroll = createHomescroll({
    ...web.env,
    DATABASE_URL: database.url,
    TEMPORAL_ADDRESS: temporal.address,
    HOMESCROLL_ADMIN_TOKEN: TOKEN,
    HOMESCROLL_METRICS_PORT: '0',
    HOMESCROLL_RATE_LIMIT: 'off',
  });
  worker = homescroll.start(['worker']);
  [[, feedUrl], [, workerUrl]] = await Promise.all([
    homescroll.start(['serve']).says(/Feed +(\S+)\n/),
    worker.says(/"metricsUrl":"(\S+?)\/metrics"/),
  ]);
  visitor = await visitorsOf(feedUrl);
});
afterAll(async () => {
  // Asked to stop, it would try for some seconds to report to Temporal, which is gone.
  worker.signal('SIGKILL');
  await homescroll.dispose();
  await Promise.all([database.close(), temporal.close()]);
  web.close();
});

test("submissions, owners' checks and the admin page reach the worker, which embeds what it accepts", async () => {
  const [ann, operator] = [visitor(), operatorOf(feedUrl)];
  const { body: submission } = await ann.call('POST', '/submissions', { url: web.url('ann') });
  await operator.call('POST', '/lists?name=two.txt', web.url('bo'));
  await fetch(`${feedUrl}/crawler`, { method: 'POST', body: new URLSearchParams({ url: web.url('cy') }) });

  await expect.poll(() => operator.get('/crawls')).toMatchObject({ crawls: [{ label: 'two.txt', state: 'done' }] });
  await expect.poll(() => database.query('select from owner_checks where outcome is not null')).toHaveLength(1);
  await expect.poll(() => ann.get(`/submissions/${submission.id}`)).toMatchObject({ status: 'accepted' });
  const { site } = await ann.get(`/submissions/${submission.id}`);
  await expect.poll(() => ann.get(`/sites/${site.id}/similar`)).toMatchObject({ sites: [{ url: web.url('bo') }] });
});

test('without Temporal the worker is unhealthy, and a feed starts and serves all the same', async () => {
  expect(await health(workerUrl)).toBe(200);
  const alone = homescroll.start(['serve'], { env: { TEMPORAL_ADDRESS: '127.0.0.1:9' } });
  const [[, aloneUrl]] = await Promise.all([alone.says(/Feed +(\S+)\n/), temporal.close()]);
  expect(await Promise.all([workerUrl, feedUrl, aloneUrl].map(health))).toEqual([503, 200, 200]);
  expect(await (await visitorsOf(aloneUrl))().feed()).toHaveLength(2);
  await alone.says(/need Temporal, which is away/);

  const dee = visitor();
  expect(await dee.call('POST', '/submissions', { url: web.url('dee') })).toMatchObject({ status: 503 });
  expect(await dee.get('/submissions')).toEqual({ submissions: [] });
});
