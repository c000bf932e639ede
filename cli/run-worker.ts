import type { RunningWorker, WorkerParts } from '../workers/start-worker.ts';

/** Runs a worker in this process until `cleanup` is disposed of. */
export async function runWorker(cleanup: AsyncDisposableStack, parts: WorkerParts): Promise<RunningWorker> {
  // Loaded late: it takes a while, and a `crawl` beside a running `up` never needs it.
  const { startWorker } = await import('../workers/start-worker.ts');
  const worker = await startWorker(parts);
  // A failure is reported by whoever awaits `ended`, or else by `stop`.
  worker.ended.catch(() => {});
  return cleanup.adopt(worker, (it) => it.stop());
}
