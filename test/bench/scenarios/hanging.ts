// Whether the cores stay busy when a tenth of the hosts hang until the deadline.
import { busyShare } from '../meter.ts';
import { startProduct } from '../product.ts';
import { percent, range } from '../report.ts';
import { hangingHost, siteHost } from '../web/plan.ts';
import { startBenchWeb } from '../web/start.ts';

export async function hanging({ corpus, latency, set, size = 15_000 }) {
  await using web = await startBenchWeb({ corpus, latencyMs: latency });
  const lists = {
    'none hang': range(size).map(siteHost),
    // One in each ten, and a different one each time, so that the others keep their shares.
    'a tenth hang': range(size).map((n) => (Math.floor(n / 10) % 10 === n % 10 ? hangingHost(n) : siteHost(n))),
  };
  const table = {};
  for (const [name, hosts] of Object.entries(lists)) {
    await using product = await startProduct(web, set);
    const { usage } = await product.crawl(web.list(hosts));
    // The last hosts to hang have only the deadline to wait for, which a long crawl does not notice.
    const steady = usage.samples.findLast(({ seconds }) => seconds <= usage.seconds - 10);
    table[name] = {
      'a second': Math.round(size / usage.seconds),
      'cores busy': percent(busyShare(usage.samples[0], usage.samples.at(-1))),
      'before the last 10 s': percent(busyShare(usage.samples[0], steady)),
      'peak sockets': usage.peak('sockets'),
      'worker MB': usage.peak('megabytes'),
    };
  }
  console.table(table);
}
