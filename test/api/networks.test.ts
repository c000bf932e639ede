import { once } from 'node:events';
import { request } from 'node:http';
import { pino } from 'pino';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { networkOf } from '../../api/http/network.ts';
import { readApiSettings } from '../../cli/settings/api.ts';
import { DAILY } from '../../db/feed/allowances.ts';
import { reportedSites } from '../../db/feed/reports.ts';
import { operatorOf, TOKEN } from '../admin/operator.ts';
import { tablesHolding } from '../support/database.ts';
import { createHomescroll } from '../support/homescroll.ts';
import { createFeed, type Feed, type Visitors } from './feed.ts';

const [HOME, WORK, CAFE] = ['192.0.2.1', '198.51.100.7', '203.0.113.9'];
const SETTINGS = { minScore: readApiSettings(3000).minScore, trustedProxies: 1, adminToken: TOKEN };

let feed: Feed;
let visitor: Visitors;
let operator: ReturnType<typeof operatorOf>;
beforeAll(async () => {
  feed = await createFeed();
  visitor = await feed.serve(SETTINGS);
  operator = operatorOf(visitor.origin);
});
beforeEach(() => feed.clear());
afterAll(() => feed.close());

const vote = async (it, siteId, value) => (await it.post('/votes', { siteId, value })).score;
const column = async (name) => (await feed.query(`select ${name} from sites order by id`)).map((row) => row[name]);
const aDayLater = () => feed.query(`update allowances set resets_at = resets_at - interval '24 hours'`);
const leaveOne = (action) =>
  feed.query('update allowances set used = $1 where action = $2', [DAILY[action] - 1, action]);

test.each([
  [HOME, `::ffff:${HOME}`, 1],
  [HOME, `${HOME}:5001`, 1],
  [HOME, `10.9.9.9, ${HOME}`, 1],
  ['2001:db8:1::1', '[2001:DB8:1:ff00::2]:443', 1],
  ['unknown', 'hidden', 1],
  [HOME, '192.0.2.2', 2],
  ['2001:db8:1::1', '2001:db8:2::1', 2],
])('upvotes from %s and %s score %i', async (first, second, score) => {
  const [siteId] = await feed.add({});
  expect([await vote(visitor(first), siteId, 1), await vote(visitor(second), siteId, 1)]).toEqual([1, score]);
});

test('without a trusted proxy the connection names the network, and the operator is told once', async () => {
  const [siteId] = await feed.add({});
  const warnings = [];
  const direct = await feed.serve({}, { log: pino({}, { write: (line) => warnings.push(line) }) });
  for (const address of [HOME, WORK]) expect(await vote(direct(address), siteId, 1)).toBe(1);
  expect(warnings).toEqual([expect.stringContaining('HOMESCROLL_TRUST_PROXY')]);

  // Only Linux answers on all of 127/8.
  if (process.platform !== 'linux') return;
  const other = request(`${direct.origin}/api/votes`, { method: 'POST', localAddress: '127.0.0.2' });
  await once(other.end(JSON.stringify({ siteId, value: 1 })), 'response');
  expect(await column('score')).toEqual([2]);
});

test('a network counts once: at the same moment, on another server, the day after, and once its visitors are gone', async () => {
  const [siteId] = await feed.add({});
  const servers = [visitor, await feed.serve(SETTINGS)];
  const act = async (it) => {
    await it.post('/votes', { siteId, value: 1 });
    await it.post('/views', { siteId });
    await it.post('/reports', { siteId, reason: 'spam' });
  };
  const counts = async () => [
    await column('score'),
    await column('views'),
    (await reportedSites(feed.db, 9))[0].reports,
  ];

  await Promise.all(Array.from({ length: 40 }, (_, n) => act(servers[n % 2](HOME))));
  expect(await counts()).toEqual([[1], [1], 1]);
  await aDayLater();
  await act(visitor(HOME));
  expect(await counts()).toEqual([[1], [1], 1]);
  await feed.query('truncate votes, seen, reports');
  await act(visitor(HOME));
  expect(await counts()).toEqual([[1], [1], 1]);
  await act(visitor(WORK));
  expect(await counts()).toEqual([[2], [2], 2]);
});

test('a household counts as its majority, and each member keeps their own vote', async () => {
  const [siteId] = await feed.add({});
  const [ann, bo, cy] = [visitor(HOME), visitor(HOME), visitor(HOME)];
  const scores = [];
  for (const [it, value] of [
    [ann, 1],
    [bo, -1],
    [cy, -1],
    [cy, 1],
    [bo, 0],
    [cy, 0],
    [bo, -1],
  ]) {
    scores.push(await vote(it, siteId, value));
  }
  expect(scores).toEqual([1, 0, -1, 1, 1, 1, 0]);
  expect([await ann.feed(), await bo.feed()]).toEqual([[siteId], []]);
  expect(await ann.get(`/sites/${siteId}`)).toMatchObject({ vote: 1 });
});

test('a visitor who travels counts once, and can change or withdraw a vote from anywhere', async () => {
  const [siteId] = await feed.add({});
  const ann = visitor();
  const scores = [];
  for (const [address, value] of [
    [HOME, 1],
    [WORK, 1],
    [CAFE, -1],
    [HOME, 0],
  ]) {
    ann.address = address;
    scores.push(await vote(ann, siteId, value));
    await ann.post('/views', { siteId });
    await ann.post('/reports', { siteId, reason: 'spam' });
  }
  expect(scores).toEqual([1, 1, -1, 0]);
  expect([await column('views'), await reportedSites(feed.db, 9)]).toMatchObject([[1], [{ reports: 1 }]]);
  expect(await feed.query('select * from network_votes')).toEqual([]);
});

test('a vote from before networks were told apart stays in the score until its visitor changes it', async () => {
  const [siteId] = await feed.add({ score: 7 });
  const ann = visitor(HOME);
  await ann.post('/views', { siteId });
  await feed.query('insert into votes (visitor, site_id, value) select visitor, site_id, 1 from seen');
  expect([await vote(ann, siteId, 1), await vote(ann, siteId, -1), await vote(ann, siteId, 0)]).toEqual([7, 5, 6]);
});

test('a loop without cookies moves 50 scores a day by one each, and removes no site', async () => {
  const ids = await feed.addMany(60);
  await Promise.all([...ids, ...ids, ...ids].map((siteId) => vote(visitor(HOME), siteId, -1)));
  const scores = await column('score');
  expect(new Set(scores)).toEqual(new Set([0, -1]));
  // Requests that race for one site take turns, so none of the allowance is wasted.
  expect(scores.filter(Boolean)).toHaveLength(50);
  expect(await visitor(WORK).feed()).toEqual(ids);
});

test('past the allowance a vote acts for its visitor, earlier ones can be changed, and the next day it can count', async () => {
  const [a, b] = await feed.add({}, {});
  const ann = (await feed.serve({ ...SETTINGS, votesPerDay: 1 }))(HOME);
  await vote(ann, a, -1);
  expect(await ann.post('/votes', { siteId: b, value: -1 })).toEqual({
    siteId: b,
    score: 0,
    vote: -1,
    overAllowance: true,
  });
  expect(await ann.feed()).toEqual([]);
  expect([await vote(ann, a, 1), await vote(ann, b, 0), await vote(ann, b, 1)]).toEqual([1, 0, 0]);
  await aDayLater();
  expect(await vote(ann, b, 1)).toBe(1);
  expect(await vote((await feed.serve({ ...SETTINGS, votesPerDay: 0 }))(WORK), a, 1)).toBe(1);
});

test('views, reports and rechecks have allowances too, past which they act only for the visitor', async () => {
  const ids = await feed.addMany(3);
  const [viewer, reporter] = [visitor(HOME), visitor(HOME)];
  for (const siteId of ids) {
    await viewer.post('/views', { siteId });
    await reporter.post('/reports', { siteId, reason: 'broken' });
    if (siteId === ids[0]) for (const action of ['view', 'report', 'recheck']) await leaveOne(action);
  }
  await viewer.post(`/sites/${ids[2]}/recheck`);
  const rechecked = async () => (await feed.query('select site_id from rechecks order by 1')).map((it) => it.site_id);
  expect([await viewer.feed(), await reporter.feed()]).toEqual([[], []]);
  expect([await column('views'), await rechecked()]).toEqual([[1, 1, 0], ids.slice(0, 2)]);
  expect([(await reportedSites(feed.db, 9)).length, (await operator.get('/review/reported')).counts.reported]).toEqual([
    2, 2,
  ]);
  await visitor(WORK).post(`/sites/${ids[2]}/recheck`);
  expect(await rechecked()).toEqual(ids);
});

test('the review queue ranks by networks, not by cookies', async () => {
  const [a, b] = await feed.add({ url: 'https://looped.test/' }, { url: 'https://spam.test/' });
  for (let n = 0; n < 5; n++) await visitor(HOME).post('/reports', { siteId: a, reason: n % 2 ? 'spam' : 'adult' });
  for (const address of [WORK, CAFE]) await visitor(address).post('/reports', { siteId: b, reason: 'spam' });
  expect(await operator.queue('reported')).toEqual(['spam', 'looped']);
  expect((await reportedSites(feed.db, 9)).map(({ reasons }) => reasons)).toEqual([{ spam: 2 }, { adult: 1 }]);
});

test("by default a site leaves everyone's feed at -3, and waits for review", async () => {
  const [siteId] = await feed.add({ url: 'https://dull.test/' });
  const states = [];
  for (const address of [HOME, WORK, CAFE]) {
    await vote(visitor(address), siteId, -1);
    const [{ score, votedOut }] = (await operator.get('/review/downvoted')).cases;
    states.push([score, votedOut, await visitor().feed()]);
  }
  expect(states).toEqual([
    [-1, false, [siteId]],
    [-2, false, [siteId]],
    [-3, true, []],
  ]);
  await operator.decide('dull.test', 'personal');
  expect(await visitor().feed()).toEqual([siteId]);
});

test("the operator undoes a period's votes, which go on acting for their visitors", async () => {
  const [a, b] = await feed.add({ score: 4 }, {});
  const [fan, critic] = [visitor(HOME), visitor(WORK)];
  const backdate = () => feed.query(`update votes set voted_at = voted_at - interval '2 hours'`);
  await vote(fan, a, 1);
  await backdate();
  for (const it of [visitor(HOME), visitor(HOME), critic]) for (const id of [a, b]) await vote(it, id, -1);
  // As 0.1.0 stored them.
  await feed.query(
    `insert into votes (visitor, site_id, value) select gen_random_uuid(), $1, -1 from generate_series(1, 9)`,
    [b],
  );
  await feed.query('update sites set score = score - 9 where id = $1', [b]);
  await backdate();
  await vote(visitor(CAFE), b, 1);
  expect(await column('score')).toEqual([2, -10]);

  const hoursAgo = (hours) => new Date(Date.now() - hours * 3_600_000);
  const undo = async (more = {}) =>
    (await operator.call('POST', '/votes/undo', { since: hoursAgo(3), until: hoursAgo(1), ...more })).body;
  expect([await undo({ dryRun: true }), await column('score')]).toEqual([{ votes: 15, sites: 2 }, [2, -10]]);
  expect([await undo(), await column('score')]).toEqual([{ votes: 15, sites: 2 }, [5, 1]]);
  expect(await undo()).toEqual({ votes: 0, sites: 0 });
  expect([await visitor().feed(), await critic.feed()]).toEqual([[a, b], []]);
  expect([await vote(critic, a, 0), await vote(fan, a, 0)]).toEqual([5, 4]);

  for (const [bad, message] of [
    [{ since: 'yesterday' }, 'since must be a time'],
    [{ until: hoursAgo(4) }, 'since must be before'],
    [{ dry_run: true }, 'nothing else but'],
  ]) {
    expect((await undo(bad)).error.message).toContain(message);
  }
});

test('undo-votes does the same from a terminal', async () => {
  const homescroll = createHomescroll({ DATABASE_URL: feed.url, TZ: 'Asia/Tokyo' });
  onTestFinished(homescroll.dispose);
  const undo = (...args) => homescroll.run(['undo-votes', ...args]);
  await vote(visitor(HOME), (await feed.add({}))[0], 1);
  const [dry, unreal, backwards] = await Promise.all([
    undo('--since', '2020-03-01', '--dry-run'),
    undo('--since', '2020-02-30'),
    undo('--since', '1h', '--until', '2h'),
  ]);
  expect(dry.stdout).toBe(
    'Would undo 1 vote cast from 2020-02-29T15:00:00.000Z until now, changing the score of 1 site.\n',
  );
  expect(unreal).toMatchObject({ code: 1, stderr: expect.stringContaining('Use a time ago') });
  expect(backwards).toMatchObject({ code: 1, stderr: expect.stringContaining('--since must be before --until') });
  expect(await column('score')).toEqual([1]);
  expect((await undo('--since', '1h')).stdout).toMatch(/^Undid 1 vote/);
  expect(await column('score')).toEqual([0]);
});

test('a dump is the same for every address that shares a number, of which each /16 has one', async () => {
  const block = (prefix) => Array.from({ length: 65_536 }, (_, n) => `${prefix}.${n >> 8}.${n & 255}`);
  const numbers = block('198.18').map(networkOf);
  expect(new Set(numbers).size).toBe(65_536);
  const twin = block('198.18')[numbers.indexOf(networkOf(HOME))];

  const ids = await feed.addMany(3);
  const dumps = [];
  for (const address of [HOME, twin]) {
    await feed.query('truncate votes, reports, seen, rechecks, network_votes, network_views, allowances');
    const ann = visitor(address);
    for (const siteId of ids) {
      for (const path of ['/views', '/votes', '/reports']) await ann.post(path, { siteId, value: 1, reason: 'broken' });
    }
    expect(await tablesHolding(feed.query, address)).toEqual([]);
    const dump = {};
    for (const table of await tablesHolding(feed.query, '')) {
      // Without what differs from run to run: times, the visitor's random id, and the totals.
      const varying = '{visitor,voted_at,reported_at,resets_at,asked_at,due_at,score,views}';
      dump[table] = await feed.query(`select to_jsonb(t) - $1::text[] as row from ${table} t order by 1`, [varying]);
    }
    dumps.push(dump);
  }
  expect(dumps[0].network_views).toHaveLength(3);
  expect(dumps[1]).toEqual(dumps[0]);
});
