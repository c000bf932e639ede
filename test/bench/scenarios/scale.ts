// Whether a crawl ten times as long keeps its rate, and its use of memory and sockets.
import assert from 'node:assert/strict';
import { startProduct } from '../product.ts';
import { percent, range } from '../report.ts';
import { siteHost } from '../web/plan.ts';
import { startBenchWeb } from '../web/start.ts';

export async function scale({ corpus, set, size = 100_000 }) {
  await using web = await startBenchWeb({ corpus });
  const table = {};
  for (const count of [size / 10, size]) {
    await using product = await startProduct(web, set);
    const { usage, walBytes } = await product.crawl(web.list(range(count).map(siteHost)));
    assert.deepEqual(await product.homescroll.query('select from staging'), []);
    const [{ bytes }] = await product.homescroll.query('select pg_database_size(current_database()) as bytes');
    const peaksByQuarter = (field: string) => {
      const quarters = Object.groupBy(usage.samples, (_, n) => Math.floor((4 * n) / usage.samples.length));
      return Object.values(quarters)
        .map((samples) => Math.round(Math.max(...samples.map((it) => it[field]))))
        .join(' ');
    };
    table[count] = {
      'a second': Math.round(count / usage.seconds),
      'a CPU-second': Math.round(count / usage.cpuSeconds),
      Temporal: percent(usage.programs.temporal / usage.cpuSeconds),
      Postgres: percent(usage.programs.postgres / usage.cpuSeconds),
      'worker MB, by quarter': peaksByQuarter('megabytes'),
      'sockets, by quarter': peaksByQuarter('sockets'),
      'WAL bytes each': Math.round(walBytes / count),
      'stored bytes each': Math.round(bytes / count),
    };
  }
  console.table(table);
  console.log('The staging table was empty at the end of both.');
}
