import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, type TestContext, test } from 'vitest';
import { createHomescroll } from '../support/homescroll.ts';
import { family, killAll, start, stillAlive } from '../support/processes.ts';
import { mostAtOnce, startWeb } from '../support/web.ts';

const IN_FLIGHT = 20;
const EXPECTED = { candidates: 400, accepted: 300, rejected: { 'not-personal': 50, 'no-such-host': 50 }, pending: 0 };

/** A crawl of 400 candidates, stopped in the middle with every request held open. */
async function midCrawl({ expect, onTestFinished }: TestContext) {
  const web = await startWeb();
  // However slow the machine, a request that is held must not reach its deadline.
  const limits = { HOMESCROLL_IN_FLIGHT: `${IN_FLIGHT}`, HOMESCROLL_TIMEOUT_MS: '120000' };
  const homescroll = createHomescroll({ ...web.env, ...limits });
  onTestFinished(async () => {
    await homescroll.dispose();
    web.close();
  });
  const urls = [...web.urls('dead', 50), ...web.urls('shop', 50), ...web.urls('site', 300)];
  const input = { source: 'file', path: homescroll.write('list.txt', urls), tuning: { batchSize: 80 } };
  const up = await homescroll.up();
  const { reached, release } = web.holdAfter(150);
  const handle = await up.startCrawl(input, 'crawl');
  await reached;
  const saved = `select from candidates c left join work on candidate_id = id
    where host not like 'dead%' and (status <> 'pending' or stage <> 'claimed')`;
  await expect.poll(() => homescroll.query(saved)).toHaveLength(150);

  async function expectWhole(result) {
    expect(result).toMatchObject(EXPECTED);
    const stored = await homescroll.query('select url from sites');
    expect(stored.map(({ url }) => url).sort()).toEqual(web.urls('site', 300).sort());
    expect(await homescroll.query('select from work union all select from staging')).toEqual([]);
  }
  const refetched = () => web.pageRequests().length - 350;
  return { web, homescroll, up, input, handle, release, expectWhole, refetched };
}

describe.concurrent('a crawl ends with the right rows and counts', () => {
  test('after kill -9 of everything, with only `homescroll up`', async (context) => {
    const { homescroll, up, release, expectWhole, refetched } = await midCrawl(context);
    const pids = family(up.pid);
    killAll(pids);
    await context.expect.poll(() => stillAlive(pids)).toEqual([]);
    release();

    // As if their process ids had since gone to another program.
    const bystander = start('sleep', ['600']);
    context.onTestFinished(() => void bystander.signal('SIGKILL'));
    for (const file of ['postgres.pid', 'temporal.pid', 'postgres/postmaster.pid']) {
      const path = join(homescroll.dataFolder, file);
      writeFileSync(path, readFileSync(path, 'utf8').replace(/^\d+/, `${bystander.pid}`));
    }

    const again = await homescroll.up();
    await expectWhole(await again.client.workflow.getHandle('crawl').result());
    context.expect(refetched()).toBeLessThanOrEqual(IN_FLIGHT);
    context.expect(stillAlive([bystander.pid])).toHaveLength(1);
  });

  test('after it is terminated and started anew', async (context) => {
    const { up, input, handle, release, expectWhole, refetched } = await midCrawl(context);
    await handle.terminate();
    release();
    await expectWhole(await (await up.startCrawl(input)).result());
    context.expect(refetched()).toBeLessThanOrEqual(IN_FLIGHT);
  });

  test('after its worker freezes past the timeout, and wakes when another has finished', async (context) => {
    const { homescroll, up, handle, release, expectWhole } = await midCrawl(context);
    up.signal('SIGSTOP');
    release();
    homescroll.start(['worker']);
    await expectWhole(await handle.result());

    const snapshot = () =>
      homescroll.query(
        'select c.*, s.checked_at as site_checked_at from candidates c left join sites s on s.id = site_id order by c.id',
      );
    const before = await snapshot();
    up.signal('SIGCONT');
    await up.says(/later attempt has taken over/);
    await sleep(1_000);
    context.expect(await snapshot()).toEqual(before);
    await expectWhole(await handle.result());
  });

  test('after its only worker freezes past every timeout, and wakes', async (context) => {
    const { homescroll, up, handle, release, expectWhole } = await midCrawl(context);
    up.signal('SIGSTOP');
    release();
    await context.expect
      .poll(() => homescroll.query("select from batches where state = 'open' and lease_until > now()"))
      .toEqual([]);
    up.signal('SIGCONT');
    await expectWhole(await handle.result());
  });
});

describe.concurrent('under a running `up`', () => {
  test('Postgres and Temporal come back by themselves when they are killed', async (context) => {
    const { homescroll, handle, release, expectWhole } = await midCrawl(context);
    const pidIn = (file: string) => Number.parseInt(readFileSync(join(homescroll.dataFolder, file), 'utf8'), 10);
    killAll([...family(pidIn('postgres.pid')), pidIn('temporal.pid')]);
    release();
    await context.expect.poll(async () => (await handle.describe()).status.name).toBe('COMPLETED');
    await expectWhole(await handle.result());
  });

  test('a second worker widens the crawl and shares it, within the limit for a host', async (context) => {
    const { web, homescroll, up, handle, release, expectWhole } = await midCrawl(context);
    await homescroll.start(['worker'], { env: { HOMESCROLL_CONTACT: 'second@example.com' } }).says(/worker is ready/);
    release();
    await expectWhole(await handle.result());

    const held = web.holdAfter(0);
    const tuning = { batchSize: 5, batchesInFlight: 1, shardsInFlight: 1 };
    const path = homescroll.write('more.txt', web.urls('more', 30));
    const widened = await up.startCrawl({ source: 'file', path, tuning });
    await context.expect.poll(() => widened.query('progress')).toMatchObject({ shards: { running: 2 } });
    held.release();
    await widened.result();

    web.beforePage = () => sleep(30);
    const pages = Array.from({ length: 160 }, (_, n) => web.url('campus', `/~${n}`));
    const input = { source: 'file', path: homescroll.write('campus.txt', pages), tuning: { batchSize: 8 } };
    context.expect(await (await up.startCrawl(input)).result()).toMatchObject({ accepted: 160 });
    context.expect(mostAtOnce(web.pageRequests('campus'))).toBeLessThanOrEqual(4);
    context
      .expect(new Set(web.pageRequests('campus').map(({ headers }) => headers['user-agent'])))
      .toEqual(
        new Set([
          context.expect.stringMatching(/homescroll\/[\d.]+\)/),
          context.expect.stringContaining('; +second@example.com)'),
        ]),
      );
  });
});
