import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { createHomescroll } from '../support/homescroll.ts';
import { startMeter, sum } from './meter.ts';
import { range } from './report.ts';
import { siteHost } from './web/plan.ts';
import type { BenchWeb, List } from './web/start.ts';

const FIRST_UNLISTED = 4_000_000;

const ANY_QUEUED = ['search', 'quality', 'merge', 'embedding']
  .map((name) => `(select from ${name}_queue limit 1)`)
  .join(' union all ');

/** Undoes what `startProduct` turns off. */
export const DEFAULT_SETTINGS = { HOMESCROLL_EMBEDDING: undefined, HOMESCROLL_RETRY_DELAYS: undefined };

/** `homescroll up` on an empty data folder, with every check on, but with no embedding or retries. */
export async function startProduct(web: BenchWeb, env = {}) {
  const homescroll = createHomescroll({
    NODE_EXTRA_CA_CERTS: web.authority,
    HOMESCROLL_DNS_SERVERS: web.dns,
    HOMESCROLL_ALLOW_NETS: '127.0.0.0/8',
    HOMESCROLL_EMBEDDING: 'off',
    // As in the peers. A corpus has a few bot walls and error pages, which would keep a crawl open for a minute more.
    HOMESCROLL_RETRY_DELAYS: 'off',
    ...(process.env.NODE_OPTIONS && { NODE_OPTIONS: process.env.NODE_OPTIONS }),
    ...env,
  });
  const up = await homescroll.up();
  // As the peers do, it loads its code and starts its converters before it is timed. It does so on its first pages.
  const firstPages = web.list(range(10).map((n) => siteHost(FIRST_UNLISTED + n)));
  // What a crawl has left for later is its cost too: queued sites, dead rows, and words not yet in the search index.
  const catchUp = async () => {
    while ((await homescroll.query(ANY_QUEUED)).length > 0) await sleep(500);
    await homescroll.query('vacuum');
  };
  await (await up.startCrawl({ source: 'file', path: firstPages.path })).result();
  await catchUp();
  const walBytes = async () =>
    Number((await homescroll.query("select pg_current_wal_lsn() - '0/0' as bytes"))[0].bytes);
  // Some pages of a corpus send their visitors on to a host that this web does not have.
  const countSentOn = async () =>
    (await homescroll.query("select from candidates where reason = 'no-such-host' and refreshes > 0")).length;

  return {
    homescroll,
    up,
    async crawl(list: List) {
      const [walBefore, sentOnBefore] = [await walBytes(), await countSentOn()];
      const meter = startMeter(up.pid);
      const result = await (await up.startCrawl({ source: 'file', path: list.path })).result();
      await catchUp();
      const usage = meter.stop();
      const { dead, pages, ...counts } = countsOf(result);
      const sentOn = (await countSentOn()) - sentOnBefore;
      const fetched = { ...counts, dead: dead - sentOn, pages: pages + sentOn };
      assert.deepEqual(fetched, list.expected, JSON.stringify(result.rejected));
      // A converter that read every page as empty would be quick, and would pass the check above.
      assert(result.accepted > 0, 'No page was accepted.');
      return { usage, result, walBytes: (await walBytes()) - walBefore };
    },
    [Symbol.asyncDispose]: () => homescroll.dispose(),
  };
}

/** A corpus holds parked domains and the like, which are told apart only once they have been fetched and read. */
const READ = [
  'not-personal',
  'default-page',
  'parked',
  'soft-404',
  'noindex',
  'bot-wall',
  'server-error',
  'empty',
  'spam',
  'login-wall',
  // It sends its visitors on to a site that is ruled out.
  'domain-rule',
];

export const countsOf = ({ accepted, rejected }) => ({
  dead: rejected['no-such-host'] ?? 0,
  gone: rejected['not-found'] ?? 0,
  pdf: rejected['not-html'] ?? 0,
  hang: rejected.timeout ?? 0,
  pages: accepted + sum(READ.map((reason) => rejected[reason] ?? 0)),
});
