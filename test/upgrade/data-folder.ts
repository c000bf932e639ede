// Has the last release make a data folder and leave work open in it, then starts this checkout on that folder.
//   npm run test:upgrade              builds the release from git history
//   npm run test:upgrade -- FOLDER    uses a copy of the release that is in FOLDER
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { root } from '../../cli/launcher/checkout.js';
import { fakeHn } from '../sources/fakes/hn.ts';
import { createHomescroll, type Homescroll, type Up } from '../support/homescroll.ts';
import { personalPage } from '../support/pages.ts';
import { family, killAll, stillAlive } from '../support/processes.ts';
import { html, startWeb, type Web } from '../support/web.ts';

const RELEASE = { version: '0.1.0', commit: '5796682' };
const PATIENCE_MS = 180_000;
// Every ten candidates of a list. A `flaky` site answers 503 until the upgrade.
const KINDS = ['ann', 'flaky', 'bo', 'shop', 'cy', 'gone', 'noframe', 'dead', 'dee', 'pdf'];
const REASONS: Record<string, string> = {
  shop: 'not-personal',
  gone: 'not-found',
  dead: 'no-such-host',
  pdf: 'not-html',
};
const LISTS = { done: 20, paused: 60, open: 300 };
type List = keyof typeof LISTS;
type Stage = { web: Web; homescroll: Homescroll; up: Up };

const namesIn = (list: List) =>
  Array.from({ length: LISTS[list] }, (_, n) => `${KINDS[n % KINDS.length]}-${list}-${n}`).filter(
    (name) => list === 'open' || !name.startsWith('flaky'),
  );
const reasonOf = (name: string) => REASONS[name.split('-')[0]];
const sizes = (groups: Partial<Record<string, string[]>>) =>
  Object.entries(groups)
    .map(([name, group]) => `${group?.length} ${name}`)
    .join(', ');

using scratch = mkdtempDisposableSync(join(tmpdir(), 'homescroll-release-'));
const release = resolve(process.argv[2] ?? scratch.path);
if (release === scratch.path) {
  const archive = execFileSync('git', ['archive', RELEASE.commit], { cwd: root, maxBuffer: 2 ** 28 });
  execFileSync('tar', ['-x', '-C', release], { input: archive });
}
execFileSync(process.execPath, [join(release, 'cli/launcher/develop.js')], { stdio: 'inherit' });
for (const stop of ['Ctrl-C', 'kill -9']) await upgradeAfter(stop);
console.log(`The data folders of ${RELEASE.version} carried over.`);

async function upgradeAfter(stop: string) {
  console.log(`${RELEASE.version}, stopped by ${stop}`);
  await using cleanup = new AsyncDisposableStack();
  const web = await startWeb();
  const hn = await fakeHn(web.url);
  const env = { ...web.env, ...hn.env, HOMESCROLL_RETRY_DELAYS: '30,30' };
  const old = createHomescroll(env, join(release, 'cli/launcher/homescroll.js'));
  const next = createHomescroll({ ...env, HOMESCROLL_DATA_DIR: old.dataFolder });
  for (const close of [old.dispose, next.dispose, hn.close, web.close]) cleanup.defer(close);

  const before = { web, homescroll: old, up: await old.up() };
  const expectReaderData = await finishAndRead(before);
  await expectReaderData(before.up);
  // Only `embed` runs by the clock, since the others would add to the requests that are counted.
  await succeed(old, 'schedule', 'on', 'recheck', '--every', '30d', '--older-than', '14', '--limit', '70');
  await succeed(old, 'schedule', 'on', 'hn', '--every', '30d', '--limit', '2', '--llm-budget', '0.5');
  await succeed(old, 'schedule', 'on', 'embed', '--every', '10s');
  await until('a harvest', async () => (await old.query("select from crawls where source = 'hn'")).length > 0);
  await before.up.client.workflow.getHandle('crawl-hn').result();
  await leavePaused(before);
  const schedules = (await old.json(['schedule', '--json']))[0].jobs;
  assert.equal(schedules.length, 3);
  const { groups, lock } = await leaveOpen(before, cleanup);
  console.log(`  before the stop: ${sizes(groups)}`);

  const processes = family(before.up.pid);
  if (stop === 'Ctrl-C') before.up.signal('SIGINT');
  else killAll(processes);
  await lock.end();
  await before.up.ended;
  for (const name of namesIn('open')) web.routes.delete(`${name}.test`);
  web.beforePage = () => {};
  const pausedRequests = web.pageRequests('-paused-').length;
  const [stoppedAt, stoppedAtRequest] = [Date.now(), web.requests.length];

  const after = { web, homescroll: next, up: await next.up() };
  assert.deepEqual(stillAlive(processes), [], 'No process of the release is left');
  await expectReaderData(after.up);
  await expectResults(after, old, 'open');
  const homepages = (requests: Web['requests']) =>
    requests.filter(({ host, path }) => path === '/' && host.includes('-open-')).map(({ host }) => host);
  const [earlier, later] = [web.requests.slice(0, stoppedAtRequest), web.requests.slice(stoppedAtRequest)].map(
    homepages,
  );
  const twice = later.filter((host) => earlier.includes(host));
  const again = Object.groupBy(twice, (host) =>
    host.startsWith('flaky') ? 'flaky' : (Object.keys(groups).find((name) => groups[name].includes(host)) ?? 'others'),
  );
  console.log(
    `  ended ${Math.round((Date.now() - stoppedAt) / 1000)} s after the stop; fetched twice: ${sizes(again)}`,
  );
  assert.deepEqual(later, [...new Set(later)], 'The new version fetches no page twice');
  // The migration drops converted pages, whose form has changed.
  assert.deepEqual([again.settled, again.fetched], [undefined, undefined]);

  const paused = after.up.client.workflow.getHandle('paused');
  assert.equal((await paused.query<{ state: string }>('progress')).state, 'paused');
  assert.equal(web.pageRequests('-paused-').length, pausedRequests, 'A paused crawl fetches nothing');
  await succeed(next, 'resume', 'paused');
  await expectResults(after, old, 'paused');

  const { schedule, workflow } = after.up.client;
  for (const id of ['upkeep-recheck', 'upkeep-hn']) await schedule.getHandle(id).trigger();
  for (const { job, everyMs, input } of schedules) {
    const kept = await until(`${job} to run`, async () => {
      const now = (await next.json(['schedule', '--json']))[0].jobs.find((it: { job: string }) => it.job === job);
      return Date.parse(now.lastRunAt) > stoppedAt && now;
    });
    assert.deepEqual({ everyMs: kept.everyMs, input: kept.input }, { everyMs, input });
    await workflow.getHandle(kept.lastWorkflowId).result();
  }
  const harvest = await workflow.getHandle('crawl-hn').result();
  assert.equal((await old.query("select from crawls where source = 'hn'")).length, 2);
  assert([1, 2].includes(harvest.accepted), `The harvest keeps to its limit: ${JSON.stringify(harvest)}`);
  // More are due than its limit: all that 0.1.0 stored as http:.
  assert.equal((await workflow.getHandle('crawl-recheck').result()).accepted, 70);

  assert.match(await succeed(next, 'block'), /bo-done-2\.test/);
  const [refused] = await next.json(['crawl', next.write('blocked.txt', [web.url('www.bo-done-2', '/new')]), '--json']);
  assert.deepEqual(refused.rejected, { blocked: 1 });
  await until('the search index', async () => (await old.query('select from search_queue')).length === 0);
  await expectReaderData(after.up);
  assert.deepEqual((await next.json(['status', '--json']))[0].lapsed, { blocked: 1 });
  for await (const { workflowId } of workflow.list({ query: 'ExecutionStatus = "Failed"' }))
    assert.fail(`${workflowId} failed`);
}

/** Finishes a crawl, votes, saves and blocks. Returns a function that checks all that, as the same reader. */
async function finishAndRead(stage: Stage) {
  const { web, homescroll, up } = stage;
  web.routes.set('ann-done-0.test', (_, response) =>
    html(response, `${personalPage('ann-done-0')}<p>I keep quetzals.`),
  );
  await crawl(stage, 'done');
  await expectResults(stage, homescroll, 'done');
  const idOf = async (name: string) =>
    (await homescroll.query('select id from sites where url = $1', [web.url(name)]))[0].id;
  const [liked, disliked, blocked] = await Promise.all(['ann-done-0', 'cy-done-4', 'bo-done-2'].map(idOf));
  let cookie = '';
  const call = async ({ feedUrl }: Up, path: string, method = 'GET', body?: object) => {
    const response = await fetch(feedUrl + path, { method, headers: { cookie }, body: JSON.stringify(body) });
    cookie ||= response.headers.get('set-cookie')?.split(';')[0] ?? '';
    return response;
  };
  await call(up, '/api/views', 'POST', { siteId: liked });
  await call(up, '/api/votes', 'POST', { siteId: liked, value: 1 });
  await call(up, '/api/votes', 'POST', { siteId: disliked, value: -1 });
  for (const id of [liked, disliked]) await call(up, `/api/saves/${id}`, 'PUT');
  await succeed(homescroll, 'block', 'bo-done-2.test');

  return async (up: Up) => {
    const get = async (path: string) => (await call(up, `/api${path}`)).json();
    const ids = async (path: string) => (await get(path)).sites.map(({ id }: { id: number }) => id);
    const site = async (id: number) => {
      const { url, score, vote, views } = await get(`/sites/${id}`);
      return [url, score, vote, views];
    };
    assert.deepEqual(await site(liked), [web.url('ann-done-0'), 1, 1, 1]);
    assert.deepEqual(await site(disliked), [web.url('cy-done-4'), -1, -1, 0]);
    assert.deepEqual(await ids('/saves'), [disliked, liked]);
    assert.deepEqual(await ids('/leaderboard'), [liked]);
    assert.deepEqual(await ids('/search?q=quetzal'), [liked]);
    assert.equal((await call(up, `/s/${liked}`)).status, 200);
    assert.equal((await call(up, `/api/sites/${blocked}`)).status, 404);
  };
}

async function leavePaused(stage: Stage) {
  const held = stage.web.holdAfter(15);
  const handle = await crawl(stage, 'paused', { batchSize: 10, batchesInFlight: 1, shardsInFlight: 1 });
  await held.reached;
  await succeed(stage.homescroll, 'pause', 'paused');
  held.release();
  await until('the pause', async () => (await handle.query<{ state: string }>('progress')).state === 'paused');
}

/** Leaves candidates that are settled, deferred, converted, fetched, being fetched and not yet claimed. */
async function leaveOpen(stage: Stage, cleanup: AsyncDisposableStack) {
  const { web, homescroll } = stage;
  const hosts = async (rest: string) =>
    (await homescroll.query(`select host from candidates c ${rest} and host like '%-open-%'`)).map(({ host }) => host);
  const inWork = (condition: string) => hosts(`join work on candidate_id = c.id where ${condition}`);
  for (const name of namesIn('open').filter((it) => it.startsWith('flaky')))
    web.routes.set(`${name}.test`, (_, response) => response.writeHead(503).end());
  const held = new Map<string, () => void>();
  let passed = 0;
  web.beforePage = (host) => passed++ < 120 || new Promise<void>((release) => held.set(host, release));
  await crawl(stage, 'open', { batchSize: 25, batchesInFlight: 2, shardSize: 200, shardsInFlight: 2 });
  const batches = await until('four batches to be held', async () => {
    const rows = await homescroll.query(
      "select array_agg(host) as hosts from work join candidates c on candidate_id = c.id where stage = 'claimed' and host like '%-open-%' group by batch_id order by count(*) desc",
    );
    return rows.length === 4 && rows.every((row) => row.hosts.every((host: string) => held.has(host))) && rows;
  });

  // While no site can be stored, a batch that has all its pages gets no further than converting them.
  const lock = new pg.Client(homescroll.databaseUrl()).on('error', () => {});
  await lock.connect();
  cleanup.defer(() => lock.end());
  await lock.query('begin; lock table sites in share mode');
  const released = [...batches[0].hosts, ...batches[1].hosts.slice(3)];
  for (const host of released) held.get(host)?.();
  await until('pages to be saved', async () => {
    const [claimed, converted] = [await inWork("stage = 'claimed'"), await inWork("stage = 'converted'")];
    return converted.length > 0 && !claimed.some((host) => released.includes(host));
  });

  const groups: Record<string, string[]> = {
    settled: await hosts("where status <> 'pending'"),
    deferred: await hosts("where status = 'pending' and attempts > 0"),
    converted: await inWork("stage = 'converted'"),
    fetched: await inWork("stage = 'fetched'"),
    held: await inWork("stage = 'claimed'"),
  };
  for (const [name, group] of Object.entries(groups)) assert(group.length > 0, `Some candidates are ${name}`);
  return { groups, lock };
}

function crawl({ web, homescroll, up }: Stage, list: List, tuning = {}) {
  const path = homescroll.write(
    `${list}.txt`,
    namesIn(list).map((name) => web.url(name)),
  );
  return up.startCrawl({ source: 'file', path, tuning }, list);
}

/** Waits for a crawl, whose counts and stored sites must be exactly those that its list should give. */
async function expectResults({ web, up }: Stage, { query }: Homescroll, list: List) {
  const handle = up.client.workflow.getHandle(list);
  await until(`the crawl "${list}" to end`, async () => (await handle.describe()).status.name !== 'RUNNING');
  const { candidates, accepted, rejected } = await handle.result();
  const names = namesIn(list);
  const { accepted: sites = [], ...others } = Object.groupBy(names, (name) => reasonOf(name) ?? 'accepted');
  const counts = Object.fromEntries(Object.entries(others).map(([reason, group]) => [reason, group?.length]));
  assert.deepEqual(
    { candidates, accepted, rejected },
    { candidates: names.length, accepted: sites.length, rejected: counts },
  );
  const stored = await query(
    'select url from sites join site_contents on site_id = id where url like $1 and markdown ~ $2',
    [`%-${list}-%`, 'harmoniums'],
  );
  assert.deepEqual(stored.map(({ url }) => url).sort(), sites.map((name) => web.url(name)).sort());
  console.log(`  ${list}: ${JSON.stringify({ candidates, accepted, rejected })}`);
}

async function succeed(homescroll: Homescroll, ...args: string[]) {
  const { code, stdout, stderr } = await homescroll.run(args);
  assert.equal(code, 0, `homescroll ${args.join(' ')} failed:\n${stderr}`);
  return stdout;
}

async function until<T>(what: string, find: () => Promise<T | false>) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(200)) {
    const found = await find();
    if (found) return found;
  }
  throw new Error(`Waited in vain for ${what}.`);
}
