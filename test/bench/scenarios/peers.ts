// The product and its peers, one after another, on the same web and list.
import type { Usage } from '../meter.ts';
import { PEERS, runPeer } from '../peers/run-peer.ts';
import { startProduct } from '../product.ts';
import { percent, range } from '../report.ts';
import { cpuByStage, startProfiling, WITH_PROFILER } from '../stages.ts';
import { siteHost } from '../web/plan.ts';
import { startBenchWeb } from '../web/start.ts';

// All 4.5M candidates of the original crawl in an hour.
const AIM_A_SECOND = 1_250;

export const CONTENDERS = ['homescroll', ...Object.keys(PEERS)];

export async function peers({ corpus, set, size = 10_000, only = CONTENDERS }) {
  await using web = await startBenchWeb({ corpus });
  const list = web.list(range(size).map(siteHost));
  const runProduct = async () => {
    await using product = await startProduct(web, set);
    return await product.crawl(list);
  };
  // A run of its own, so that the profiler's cost is in no figure.
  const sampleMainThread = async () => {
    await using product = await startProduct(web, { ...WITH_PROFILER, ...set });
    const stopProfiling = await startProfiling(product.up);
    await product.crawl(list);
    return await stopProfiling();
  };

  const results = {};
  for (const name of only) results[name] = name === 'homescroll' ? await runProduct() : await runPeer(name, list, web);
  console.log(`${size} candidates. Every contender counted`, list.expected);
  console.table(Object.fromEntries(only.map((name) => [name, rowOf(size, results[name])])));
  if (results.homescroll) printBreakdown(size, results.homescroll.usage, await sampleMainThread());
}

const rowOf = (size: number, { usage, walBytes }: { usage: Usage; walBytes?: number }) => ({
  'a second': Math.round(size / usage.seconds),
  'a CPU-second': Math.round(size / usage.cpuSeconds),
  'cores for 4.5M an hour': Number(((AIM_A_SECOND * usage.cpuSeconds) / size).toFixed(1)),
  'peak MB': usage.peak('allMegabytes'),
  ...(walBytes && { 'WAL bytes each': Math.round(walBytes / size) }),
});

function printBreakdown(size: number, { programs, threads, cpuSeconds }: Usage, mainThread: Record<string, number>) {
  const print = (seconds: Record<string, number>) =>
    console.table(
      Object.fromEntries(
        Object.entries(seconds).map(([name, used]) => [
          name,
          { 'ms a candidate': Number(((1000 * used) / size).toFixed(2)), share: percent(used / cpuSeconds) },
        ]),
      ),
    );
  const { postgres, temporal } = programs;
  print({ worker: cpuSeconds - postgres - temporal, postgres, temporal });
  print(cpuByStage(threads, mainThread));
}
