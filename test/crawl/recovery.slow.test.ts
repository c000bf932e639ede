import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, test } from 'vitest';
import { family, killAll } from '../support/processes.ts';
import { mostAtOnce } from '../support/web.ts';
import { IN_FLIGHT, midCrawl } from './mid-crawl.ts';

describe.concurrent('a crawl ends with the right rows and counts', () => {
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
