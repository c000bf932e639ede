// What every source must do, whichever service it reads.
import { describe, expect, test } from 'vitest';
import { fakeArena, fakeHuggingface, fakeLesswrong, fakeMastodon } from './fakes/directories.ts';
import { fakeBluesky, fakeGithub, fakeSoundcloud } from './fakes/graphs.ts';
import { fakeHn } from './fakes/hn.ts';
import { siteOf } from './fakes/server.ts';
import { fakeX, fakeXWeb } from './fakes/x.ts';
import { sitesOf, useHarvester } from './harvester.ts';

const { open } = useHarvester();

const inSeconds = (seconds: number) => String(Math.floor(Date.now() / 1000) + seconds);
const spent = (prefix: string, reset = inSeconds(1_200)) => ({
  [`${prefix}-remaining`]: '0',
  [`${prefix}-reset`]: reset,
});
const retryAfter = () => ({ 'retry-after': '1200' });

/** `limited` gives the headers of the service's own 429, for a wait of twenty minutes. */
const SOURCES = [
  { name: 'hn', start: fakeHn, limited: retryAfter, profile: 'https://news.ycombinator.com/user?id=ann' },
  { name: 'lesswrong', start: fakeLesswrong, limited: retryAfter, profile: 'https://www.lesswrong.com/users/ann' },
  {
    name: 'huggingface',
    start: fakeHuggingface,
    limited: () => ({ ratelimit: '"api";r=0;t=1200' }),
    profile: 'https://huggingface.co/ann',
    secret: 'TOKEN',
  },
  {
    name: 'github',
    start: fakeGithub,
    limited: () => spent('x-ratelimit'),
    profile: 'https://github.com/ann',
    secret: 'TOKEN',
  },
  {
    name: 'bluesky',
    start: fakeBluesky,
    limited: () => spent('ratelimit'),
    profile: 'https://bsky.app/profile/did:plc:ann',
  },
  {
    name: 'mastodon',
    start: fakeMastodon,
    limited: () => spent('x-ratelimit', new Date(Date.now() + 1_200_000).toISOString()),
    profile: 'https://social.example/@ann',
  },
  { name: 'arena by REST', start: fakeArena, limited: retryAfter, profile: 'https://www.are.na/ann', secret: 'TOKEN' },
  {
    name: 'arena by GraphQL',
    start: (site: typeof siteOf) => fakeArena(site, 'graphql'),
    limited: retryAfter,
    profile: 'https://www.are.na/ann',
    secret: 'APP_TOKEN',
  },
  {
    name: 'x by the official API',
    start: fakeX,
    limited: () => spent('x-rate-limit'),
    profile: 'https://x.com/ann',
    secret: 'TOKEN',
  },
  {
    name: 'x by the web API',
    start: fakeXWeb,
    limited: () => spent('x-rate-limit'),
    profile: 'https://x.com/ann',
    secret: 'AUTH_COOKIE',
  },
  {
    name: 'soundcloud',
    start: fakeSoundcloud,
    limited: retryAfter,
    profile: 'https://soundcloud.com/ann',
    secret: 'CLIENT_SECRET',
  },
];

describe.for(SOURCES)('$name', ({ name, start, limited, profile }) => {
  const [source] = name.split(' ');

  test('pages to the end, skipping those who are private or gone, and a later crawl repeats nothing', async () => {
    const fake = await start(siteOf);
    const first = await open(source, fake);
    expect(await first.run()).toEqual({ kind: 'done' });
    expect(await first.urls()).toEqual(sitesOf(fake.people));
    expect(await first.mentionsOf('ann')).toEqual([
      { source: source === 'hn' ? 'hn-profile' : source, source_url: profile },
    ]);
    for (const { headers } of fake.calls) expect(headers['user-agent']).toMatch(/homescroll\/.*op@example\.com/);
    expect(JSON.stringify(first.steps)).not.toMatch(/-secret/);

    const later = await open(source, fake);
    expect(await later.run()).toEqual({ kind: 'done' });
    expect(await later.urls()).toEqual([]);
  });

  test('waits out a 429 for as long as it asks, and a broken connection, and loses nothing', async () => {
    const fake = await start(siteOf);
    fake.intercept = () =>
      ({ 1: { status: 429, headers: limited(), body: {} }, 2: { hangUp: true } })[fake.calls.length];
    const harvest = await open(source, fake);
    expect(await harvest.run()).toMatchObject({
      kind: 'wait',
      ms: expect.toSatisfy((ms) => Math.abs(ms - 1_200_000) < 60_000),
    });
    // The wait binds a later crawl too.
    expect((await (await open(source, fake)).step()).ending.kind).toBe('wait');
    expect(fake.calls).toHaveLength(1);

    await harvest.skipWait();
    expect(await harvest.run()).toMatchObject({ kind: 'wait', why: expect.stringContaining('could not be reached') });
    await harvest.skipWait();
    expect(await harvest.run()).toEqual({ kind: 'done' });
    expect(await harvest.urls()).toEqual(sitesOf(fake.people));
  });

  test('stops at a reply of another shape, wherever it comes, and goes on once that is put right', async () => {
    const fake = await start(siteOf);
    const harvest = await open(source, fake);
    const broken = new Set<string>();
    // Once for each kind of request. A profile page is not JSON, and has a test of its own.
    fake.intercept = ({ path, body }) => {
      const kind = path.replace(/\d+|(?<=\/users?\/)[^/]+/g, '') + (/selector: \{ \w+|following/.exec(body) ?? '');
      if (broken.has(kind) || (source === 'huggingface' && !path.startsWith('/api/'))) return undefined;
      broken.add(kind);
      return { body: { results: [], status: 'ok' } };
    };
    let stalls = 0;
    for (let ending = await harvest.run(); ending.kind !== 'done'; ending = await harvest.run(), stalls++) {
      expect(ending).toEqual({ kind: 'stalled', why: expect.stringMatching(`^${source}: .* unexpected reply`) });
    }
    expect(stalls).toBe(broken.size);
    expect(await harvest.urls()).toEqual(sitesOf(fake.people));
  });

  test('a step that is repeated after a crash loses nothing and counts nothing twice', async () => {
    const fake = await start(siteOf);
    const harvest = await open(source, fake);
    const crash = new AbortController();
    fake.intercept = () => void (fake.calls.length === 2 && crash.abort());
    await expect(harvest.step(undefined, undefined, crash.signal)).rejects.toThrow('aborted');
    expect(await harvest.run()).toEqual({ kind: 'done' });
    expect(await harvest.urls()).toEqual(sitesOf(fake.people));
    // One of Hacker News's sites is in two threads.
    expect(harvest.steps.at(-1)?.found).toBe(fake.people.length + (source === 'hn' ? 1 : 0));
  });

  test('takes no more than its limit, and the next crawl takes the rest', async () => {
    const fake = await start(siteOf);
    const first = await open(source, fake, { limit: 1 });
    expect(await first.run()).toEqual({ kind: 'limit-reached' });
    const taken = await first.urls();
    expect(taken).toHaveLength(1);
    const later = await open(source, fake);
    await later.run();
    expect([...new Set([...taken, ...(await later.urls())])].sort()).toEqual(sitesOf(fake.people));
  });
});

test.for(SOURCES.filter(({ secret }) => secret))(
  '$name names the setting of a bad credential',
  async ({ name, start, secret }) => {
    const [source] = name.split(' ');
    const setting = `HOMESCROLL_${source.toUpperCase()}_${secret}`;
    const harvest = await open(source, await start(siteOf), { env: { [setting]: 'wrong-secret' } });
    expect(await harvest.run()).toEqual({ kind: 'stalled', why: expect.stringMatching(`^${source}: .*${setting}`) });
    expect(JSON.stringify(harvest.steps)).not.toContain('wrong-secret');
  },
);

test.for([
  ['arena', fakeArena, /terms prohibit automated crawling.*HOMESCROLL_ARENA_ENABLED/],
  ['x', fakeX, /forbids automation.*HOMESCROLL_X_ENABLED/],
  ['soundcloud', fakeSoundcloud, /terms forbid scraping.*HOMESCROLL_SOUNDCLOUD_ENABLED/],
] as const)('%s is off until it is turned on, even with credentials, and says why', async ([source, start, why]) => {
  const env = { [`HOMESCROLL_${source.toUpperCase()}_ENABLED`]: undefined };
  await expect(open(source, await start(siteOf), { env })).rejects.toThrow(why);
});
