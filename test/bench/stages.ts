// A worker's CPU by stage. Most threads have one job, and the main thread's time is shared out by sampling it.
import type { Running } from '../support/processes.ts';
import { sum } from './meter.ts';

export const WITH_PROFILER = { NODE_OPTIONS: `--import ${new URL('profiler.mjs', import.meta.url)}` };

const V8 = 'garbage collector and compiler';
const OTHER = 'promises, messages and the rest';
const BY_THREAD: [RegExp, string][] = [
  [/^fetch/, 'fetch: TLS and HTTP'],
  [/^convert/, 'convert'],
  [/^V8/, V8],
  [/^(tokio|temporal|workflow|WorkerThread)/, 'Temporal SDK'],
];
const BY_FRAME: [RegExp, string][] = [
  [/activities\/(sources|candidates)\//, 'load the list'],
  [/activities\/fetch\/|node:internal\/dns/, 'fetch: DNS and rationing'],
  [/activities\/validate\//, 'validate'],
  [/activities\/convert\//, 'convert'],
  [/activities\/classify\//, 'classify'],
  [/\/db\/|node_modules\/(pg|kysely)/, 'database driver'],
  [/garbage collector/, V8],
];
const labelOf = (labels: [RegExp, string][], text: string) => labels.find(([pattern]) => pattern.test(text))?.[1];

/** The returned function stops it, and gives samples by stage. */
export async function startProfiling(worker: Running) {
  worker.signal('SIGUSR2');
  await worker.says(/^profiling$/m);
  return async () => {
    worker.signal('SIGUSR2');
    const nodes = JSON.parse((await worker.says(/^profile (.*)\n/m))[1]);
    const byId = new Map(nodes.map((node) => [node.id, node]));
    const samples: Record<string, number> = {};
    // The outermost frame that belongs to a stage decides.
    const count = ({ callFrame: { url, functionName }, hitCount, children = [] }, outer?: string) => {
      const stage = outer ?? labelOf(BY_FRAME, url + functionName);
      const label = stage ?? (/@temporalio|protobufjs/.test(url) ? 'Temporal SDK' : OTHER);
      if (functionName !== '(idle)') samples[label] = (samples[label] ?? 0) + hitCount;
      for (const id of children) count(byId.get(id), stage);
    };
    count(nodes[0]);
    return samples;
  };
}

export function cpuByStage({ MainThread, ...others }: Record<string, number>, samples: Record<string, number>) {
  const secondsEach = MainThread / sum(Object.values(samples));
  const parts = [
    ...Object.entries(others).map(([thread, seconds]) => [labelOf(BY_THREAD, thread) ?? OTHER, seconds] as const),
    ...Object.entries(samples).map(([stage, count]) => [stage, count * secondsEach] as const),
  ];
  const totals = [...Map.groupBy(parts, ([stage]) => stage)].map(
    ([stage, its]) => [stage, sum(its.map(([, seconds]) => seconds))] as const,
  );
  return Object.fromEntries(totals.sort(([, a], [, b]) => b - a));
}
