import { expect, test } from 'vitest';
import { siteOf } from './fakes/server.ts';
import { fakeX, fakeXWeb } from './fakes/x.ts';
import { sitesOf, useHarvester } from './harvester.ts';

const { open, database } = useHarvester();
const booked = async () => (await database().query('select count from paid_reads'))[0].count;

test('a later crawl goes deeper, and reads no page twice', async () => {
  const fake = await fakeX(siteOf);
  for (const [depth, people] of [
    [1, ['ann', 'bo', 'cy', 'eve']],
    [2, ['fay']],
    [3, ['dee']],
  ] as const) {
    const harvest = await open('x', fake, { depth });
    await harvest.run();
    expect(await harvest.urls()).toEqual(sitesOf([...people]));
  }
  const requests = fake.calls.map(({ path, query }) => `${path}?${query}`);
  expect(new Set(requests).size).toBe(requests.length);
});

test('the budget holds over all crawls, and raising it goes on from there', async () => {
  const fake = await fakeX(siteOf);
  for (const fresh of [false, true]) {
    const harvest = await open('x', fake, { fresh, env: { HOMESCROLL_X_BUDGET: '0.04' } });
    expect(await harvest.run()).toEqual({ kind: 'done' });
    expect(harvest.notices).toEqual([expect.stringContaining('budget of $0.04 is spent')]);
    expect(fake.bill.users).toBe(4);
  }
  const raised = await open('x', fake);
  await raised.run();
  expect(await raised.urls()).toEqual(sitesOf(fake.people));
  expect(await booked()).toBe(fake.bill.users);
});

test('a refused request costs nothing, and one that got no reply is taken to have cost its most', async () => {
  const fake = await fakeX(siteOf);
  const harvest = await open('x', fake, { limit: 20 });
  fake.once(/following/, { status: 503 });
  await harvest.run();
  expect(await booked()).toBe(1);
  await harvest.skipWait();
  fake.once(/following/, { hangUp: true });
  await harvest.run();
  expect(await booked()).toBe(20);
});

test('a starting account that does not exist is reported, and is an error if it is the only one', async () => {
  const fake = await fakeX(siteOf);
  const alone = await open('x', fake, { env: { HOMESCROLL_X_FROM: 'ghost' } });
  expect(await alone.run()).toEqual({ kind: 'stalled', why: expect.stringContaining('no starting account') });
  const among = await open('x', fake, { env: { HOMESCROLL_X_FROM: 'ghost,ann' } });
  expect(await among.run()).toEqual({ kind: 'done' });
  expect(among.notices).toEqual(['x: skipped ghost, which does not exist or is not public.']);
});

test.for([
  [fakeX, { status: 402, body: { title: 'CreditsDepleted' } }, /out of credit/],
  [fakeX, { status: 429, body: { type: 'https://api.x.com/2/problems/usage-capped' } }, /usage cap/],
  [fakeXWeb, { body: { errors: [{ code: 326 }] } }, /blocked the account/],
  [
    fakeXWeb,
    { status: 429, headers: { 'x-rate-limit-remaining': '9' }, body: { errors: [{ code: 88 }] } },
    /blocked the account/,
  ],
  [fakeXWeb, { status: 400, body: { errors: [{ code: 336 }] } }, /HOMESCROLL_X_FEATURES/],
  [fakeXWeb, { status: 403, body: '' }, /HTTP 403; check the account/],
  [fakeXWeb, { status: 403, body: '<!DOCTYPE html>' }, /has blocked these requests/],
  [fakeXWeb, { status: 404, body: '' }, /HOMESCROLL_X_FOLLOWING_QUERY/],
] as const)('what waiting cannot cure stops it: %$', async ([start, answer, why]) => {
  const fake = await start(siteOf);
  fake.once(/ollowing/, answer);
  expect(await (await open('x', fake)).run()).toEqual({ kind: 'stalled', why: expect.stringMatching(why) });
});
