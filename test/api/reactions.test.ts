import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { addressOf } from '../../api/admin/address.ts';
import { decide } from '../../db/admin/decisions.ts';
import { saveSite } from '../../db/feed/reactions.ts';
import { reportedSites } from '../../db/feed/reports.ts';
import { createFeed, type Feed, type Visitors } from './feed.ts';

let feed: Feed;
let visitor: Visitors;
beforeAll(async () => {
  feed = await createFeed();
  visitor = await feed.serve({ trustedProxies: 1 });
});
beforeEach(() => feed.clear());
afterAll(() => feed.close());

test('a visitor has one vote on a site, and can change it or take it back', async () => {
  const [siteId] = await feed.add({});
  const ann = visitor();
  const scores = [];
  for (const value of [1, 1, -1, 0, 0, 1]) scores.push((await ann.post('/votes', { siteId, value })).score);
  expect(scores).toEqual([1, 1, -1, 0, 0, 1]);
  expect(await visitor('192.0.2.1').post('/votes', { siteId: `${siteId}`, value: 1 })).toEqual({
    siteId,
    score: 2,
    vote: 1,
  });
  expect(await ann.get(`/sites/${siteId}`)).toMatchObject({ score: 2, vote: 1 });
});

test('the score is the sum of the votes, however they race', async () => {
  const [siteId] = await feed.add({});
  const visitors = Array.from({ length: 8 }, (_, n) => visitor(`192.0.2.${n}`));
  await Promise.all(visitors.map((it) => it.get('/features')));
  const voteAll = (values) =>
    Promise.all(visitors.flatMap((it) => values.map((value) => it.post('/votes', { siteId, value }))));
  await voteAll([1, -1, 0, 1, -1, 1]);
  expect(await feed.query('select score = (select coalesce(sum(value), 0) from votes) as agrees from sites')).toEqual([
    { agrees: true },
  ]);
  await voteAll([1, 1, 1]);
  expect(await visitor().get(`/sites/${siteId}`)).toMatchObject({ score: 8 });
});

test('one rule hides a site from the feed, search and leaderboard, and its thresholds are settings', async () => {
  const site = { text: 'harmonium', score: 1 };
  const [plain, doubtful, disliked, , hidden] = await feed.add(
    site,
    { ...site, personal_score: 0.6 },
    { ...site, score: -1 },
    { ...site, adult: true },
    { ...site, url: 'https://hidden.test/' },
  );
  await decide(feed.db, addressOf('http://www.hidden.test'), 'hidden');
  const lists = async (it) => [await it.feed(), await it.ids('/search?q=harmonium'), await it.ids('/leaderboard')];
  expect(await lists(visitor())).toEqual(Array(3).fill([plain, doubtful]));
  const other = await feed.serve({ minScore: -3, minPersonalScore: 0.8 });
  expect(await lists(other())).toEqual([[plain, disliked], [plain, disliked], [plain]]);

  expect((await visitor().call('GET', `/sites/${disliked}`)).status).toBe(200);
  expect((await visitor().call('GET', `/sites/${hidden}`)).status).toBe(404);
});

test("a downvote or a report drops a site from that visitor's feed only", async () => {
  const [a, b] = await feed.add({ score: 5 }, { url: 'https://spam.test/' });
  const ann = visitor();
  await ann.post('/votes', { siteId: a, value: -1 });
  for (const reason of ['broken', 'spam']) await ann.post('/reports', { siteId: b, reason });
  expect(await ann.feed()).toEqual([]);
  expect(await visitor().feed()).toEqual([a, b]);
  expect(await reportedSites(feed.db, 10)).toEqual([{ url: 'https://spam.test/', reports: 1, reasons: { spam: 1 } }]);
});

test('a view counts once for each network, and being offered is not a view', async () => {
  const [siteId] = await feed.add({});
  const ann = visitor();
  await ann.feed();
  expect(await ann.get(`/sites/${siteId}`)).toMatchObject({ views: 0 });
  await Promise.all([ann, ann, ann, visitor('192.0.2.1')].map((it) => it.post('/views', { siteId })));
  expect(await ann.get(`/sites/${siteId}`)).toMatchObject({ views: 2 });
});

test('the leaderboard comes in pages', async () => {
  const [low, high, middle] = await feed.add({ score: 1 }, { score: 9 }, { score: 4, frame_policy: "'none'" }, {});
  expect(await visitor().get('/leaderboard?count=2')).toMatchObject({
    sites: [{ id: high }, { id: middle, embeddable: false }],
    next: 2,
  });
  expect(await visitor().get('/leaderboard?count=2&offset=2')).toMatchObject({ sites: [{ id: low }], next: null });
});

test('saves are private, and export as OPML in which a title stays text', async () => {
  const [a, b, c] = await feed.add({ title: '"/><x>&', feed_url: 'https://a.test/rss?a&b' }, {}, {});
  const ann = visitor();
  for (const id of [a, b, c, a]) await ann.call('PUT', `/saves/${id}`);
  await ann.call('DELETE', `/saves/${c}`);
  expect((await ann.get('/saves')).sites).toMatchObject([b, a].map((id) => ({ id, saved: true })));
  expect(await visitor().ids('/saves')).toEqual([]);

  const { body, headers } = await ann.call('GET', '/saves.opml');
  expect(headers.get('content-disposition')).toMatch(/^attachment/);
  expect(body).toContain('text="&#34;/&#62;&#60;x&#62;&#38;" type="rss" xmlUrl="https://a.test/rss?a&#38;b"');
  expect(body.match(/<outline /g)).toHaveLength(2);

  const [{ visitor: id }] = await feed.query('select visitor from saves');
  expect([await saveSite(feed.db, id, c, 2), await saveSite(feed.db, id, a, 2)]).toEqual(['full', 'saved']);
});
