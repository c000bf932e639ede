import { Worker } from '@temporalio/worker';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { launchBrowser } from '../support/browser.ts';
import { createHomescroll, type Homescroll, type Up } from '../support/homescroll.ts';
import { sharedServices } from '../support/services.ts';
import '../support/quiet-sdk.ts';
import { html, startWeb, type Web } from '../support/web.ts';
import { type Visitors, visitorsOf } from './feed.ts';

let web: Web;
let homescroll: Homescroll;
let up: Up;
let visitor: Visitors;

beforeAll(async () => {
  web = await startWeb();
  homescroll = createHomescroll({
    ...web.env,
    ...(await sharedServices()),
    HOMESCROLL_RATE_LIMIT: 'off',
    HOMESCROLL_SUBMISSION_LIMIT: '8',
  });
  up = await homescroll.up();
  visitor = await visitorsOf(up.feedUrl);
});
afterAll(async () => {
  await homescroll.dispose();
  web.close();
});

test('submitted sites go through the pipeline, and can then be searched and compared', async () => {
  const ann = visitor();
  const submit = (url) => ann.call('POST', '/submissions', { url });
  expect(await submit('javascript:alert(1)')).toMatchObject({ status: 400 });
  const held = web.holdAfter(0);
  for (const url of [
    web.url('ann'),
    web.url('ann'),
    web.url('noframe', '/feed.xml'),
    web.url('shop'),
    web.url('dead'),
  ]) {
    expect(await submit(url)).toMatchObject({ status: 202, body: { status: 'pending' } });
  }
  held.release();
  await expect
    .poll(async () => (await ann.get('/submissions')).submissions)
    .toMatchObject([
      { status: 'rejected', reason: 'no-such-host' },
      { status: 'rejected', message: 'It was not added: it is not a personal site.' },
      { status: 'accepted', site: { url: web.url('noframe'), embeddable: false } },
      { status: 'accepted', site: { title: 'Home of ann.test', sources: [{ source: 'submitted' }] } },
    ]);

  const { status, body } = await submit(web.url('ann'));
  // One crawl for each address. Requests would not show that, since a stored site may be fetched as a witness.
  expect([status, (await homescroll.query('select from crawls')).length]).toEqual([200, 4]);
  expect(await ann.get(`/submissions/${body.id}`)).toEqual(body);
  expect(await ann.feed()).toEqual([body.site.id]);
  expect(await ann.ids('/search?q=harmonium')).toHaveLength(2);
  await expect
    .poll(() => ann.get(`/sites/${body.site.id}/similar`))
    .toMatchObject({ sites: [{ url: web.url('noframe') }] });

  const statuses = [];
  for (let n = 0; n < 3; n++) statuses.push((await submit(web.url('ann'))).status);
  expect(statuses).toEqual([200, 200, 429]);
});

test('a recheck drops a site from the feed only if the crawler sees it refuse framing', async () => {
  const list = homescroll.write('trusted.txt', [web.url('noframe-r'), web.url('open-r')]);
  await homescroll.run(['import', list, '--tag', 'trusted']);
  const ann = visitor();
  const ids = await ann.feed('source=trusted');
  for (const id of ids) await ann.post(`/sites/${id}/recheck`);
  const result = (id) => up.client.workflow.getHandle(`recheck-${id}`).result();
  await expect.poll(() => Promise.all(ids.map(result))).toHaveLength(2);
  expect(await ann.feed('source=trusted')).toEqual([ids[1]]);
  const asked = () => homescroll.query('select asked_at from rechecks order by site_id');
  const before = await asked();
  await ann.post(`/sites/${ids[1]}/recheck`);
  expect(await asked()).toEqual(before);
});

test('the operator can read reports, and hide a site', async () => {
  await homescroll.run(['import', homescroll.write('spam.txt', [web.url('spam')]), '--tag', 'dubious']);
  const [siteId] = await visitor().feed('source=dubious');
  await visitor().post('/reports', { siteId, reason: 'spam' });
  expect((await homescroll.run(['reports'])).stdout).toBe(`1\t${web.url('spam')}\tspam 1\n`);
  expect(await homescroll.run(['hide', web.url('spam'), web.url('unknown')])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`No site is stored at ${web.url('unknown')}`),
  });
  expect(await visitor().feed('source=dubious')).toEqual([]);
});

test("the client's routes get its page, and a missing file does not", async () => {
  const page = await (await fetch(up.feedUrl)).text();
  for (const path of ['/s/12', '/search?q=a.b', '/saved', '/top', '/submit']) {
    expect(await (await fetch(up.feedUrl + path)).text()).toBe(page);
  }
  const { headers } = await fetch(up.feedUrl + /\/assets\/[^"]+\.js/.exec(page)[0]);
  expect(headers.get('cache-control')).toContain('immutable');
  expect(headers.get('content-encoding')).toMatch(/gzip|br/);
  expect((await fetch(`${up.feedUrl}/assets/gone.js`)).status).toBe(404);
});

test("in a browser the feed's own page can vote, and one on another port of localhost cannot", async () => {
  const [{ id: siteId }] = await homescroll.query(
    `insert into sites (key, url, source, adult) values (gen_random_uuid(), 'http://voted.test/', 'list', true) returning id`,
  );
  web.routes.set('localhost', (_request, response) => html(response, '<title>Neighbour</title>'));
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const voteFrom = async (address, value) => {
    await page.goto(address);
    const request = {
      method: 'POST',
      mode: 'no-cors',
      credentials: 'include',
      body: JSON.stringify({ siteId, value }),
    };
    // The other page is not allowed to read the refusal either.
    await page.evaluate(([url, init]) => fetch(url, init).then(String, String), [`${up.feedUrl}/api/votes`, request]);
    return (await visitor().get(`/sites/${siteId}`)).score;
  };
  expect(await voteFrom(`${up.feedUrl}/healthz`, 1)).toBe(1);
  expect(await voteFrom(`http://localhost:${web.port}/`, -1)).toBe(1);
});

test('embedding outlives a restart, and its history replays', async () => {
  const { runId } = await up.client.workflow.getHandle('embed-sites').describe();
  up.signal('SIGTERM');
  await up.ended;
  await homescroll.query(`
    with added as (
      insert into sites (key, url, source) values (gen_random_uuid(), 'http://late.test/', 'list') returning id)
    insert into site_contents select id, '', 'harmoniums', '{}', '{}' from added`);
  expect(await homescroll.query('select from embedding_queue')).toHaveLength(1);

  const handle = (await homescroll.up()).client.workflow.getHandle('embed-sites');
  await expect.poll(() => homescroll.query('select from embedding_queue')).toHaveLength(0);
  expect(await handle.describe()).toMatchObject({ runId });
  const workflowBundle = { codePath: `${import.meta.dirname}/../../dist/workflow-bundle.js` };
  await Worker.runReplayHistory({ workflowBundle }, await handle.fetchHistory());
});
