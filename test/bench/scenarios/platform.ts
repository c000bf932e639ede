// Whether one rate-limited platform, with 30% of the hosts, holds up the others.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { countsOf, startProduct } from '../product.ts';
import { percent, range } from '../report.ts';
import { platformHost, siteHost } from '../web/plan.ts';
import { startBenchWeb } from '../web/start.ts';

export async function platform({ corpus, set, size = 10_000 }) {
  await using web = await startBenchWeb({ corpus });
  // In blocks of ten, so that both kinds have the usual shares of dead hosts and pages.
  const mixed = range(size).map((n) => (Math.floor(n / 10) % 10 < 3 ? platformHost(n) : siteHost(n)));
  const others = mixed.filter((host) => !host.includes('.platform.'));

  async function secondsForOthers(hosts: string[]) {
    await using product = await startProduct(web, set);
    const began = performance.now();
    await product.up.startCrawl({ source: 'file', path: web.list(hosts).path });
    for (;;) {
      await sleep(500);
      const [settled] = await product.homescroll.query(`
        select count(*) filter (where platform <> 'platform.home.arpa') as others,
          count(*) filter (where platform = 'platform.home.arpa' and reason is distinct from 'no-such-host') as platform
        from candidates where status <> 'pending'`);
      if (settled.others < others.length) continue;
      const seconds = Number(((performance.now() - began) / 1000).toFixed(1));
      const [{ outcomes }] = await product.homescroll.query(`
        select json_object_agg(outcome, count) as outcomes from (
          select coalesce(reason, status) as outcome, count(*) from candidates
          where platform <> 'platform.home.arpa' group by 1) counted`);
      assert.deepEqual(countsOf({ accepted: outcomes.accepted, rejected: outcomes }), web.list(others).expected);
      return { seconds, 'of the platform': settled.platform };
    }
  }

  const [alone, beside] = [await secondsForOthers(others), await secondsForOthers(mixed)];
  console.table({ alone, beside });
  console.log(
    `Beside the platform, the other ${others.length} took ${percent(beside.seconds / alone.seconds)} as long.`,
  );
}
