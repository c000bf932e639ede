// The product and its peers, one after another, on the same web and list.
import { sum, type Usage } from '../meter.ts';
import { PEERS, runPeer } from '../peers/run-peer.ts';
import { startProduct } from '../product.ts';
import { percent, range } from '../report.ts';
import { cpuByStage, startProfiling, WITH_PROFILER } from '../stages.ts';
import { siteHost } from '../web/plan.ts';
import { startBenchWeb } from '../web/start.ts';

// All 4.5M candidates of the original crawl in an hour.
const AIM_A_SECOND = 1_250;

type Run = { usage: Usage; walBytes?: number };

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

  // There and back again, so that neither going first nor a drift in the machine's speed favours any of them.
  const runs: Record<string, Run[]> = Object.fromEntries(only.map((name) => [name, []]));
  for (const name of [...only, ...only.toReversed()]) {
    runs[name].push(name === 'homescroll' ? await runProduct() : await runPeer(name, list, web));
  }
  console.log(`${size} candidates, twice. Every contender counted`, list.expected);
  console.table(Object.fromEntries(only.map((name) => [name, rowOf(size, runs[name])])));
  if (runs.homescroll) printBreakdown(size, runs.homescroll, await sampleMainThread());
}

const mean = (runs: Run[], read: (run: Run) => number) => sum(runs.map(read)) / runs.length;

function rowOf(size: number, runs: Run[]) {
  const cpuSeconds = mean(runs, ({ usage }) => usage.cpuSeconds);
  return {
    'a second': Math.round(size / mean(runs, ({ usage }) => usage.seconds)),
    'a CPU-second': Math.round(size / cpuSeconds),
    'in each run': runs.map(({ usage }) => Math.round(size / usage.cpuSeconds)).join(', '),
    'cores for 4.5M an hour': Number(((AIM_A_SECOND * cpuSeconds) / size).toFixed(1)),
    'peak MB': Math.max(...runs.map(({ usage }) => usage.peak('allMegabytes'))),
    ...(runs[0].walBytes && { 'WAL bytes each': Math.round(mean(runs, ({ walBytes }) => walBytes) / size) }),
  };
}

function printBreakdown(size: number, runs: Run[], mainThread: Record<string, number>) {
  const cpuSeconds = mean(runs, ({ usage }) => usage.cpuSeconds);
  const [programs, threads] = ['programs', 'threads'].map((part) =>
    Object.fromEntries(
      Object.keys(runs[0].usage[part]).map((name) => [name, mean(runs, ({ usage }) => usage[part][name] ?? 0)]),
    ),
  );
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
