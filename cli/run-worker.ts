import type { Logger } from 'pino';
import type { Db } from '../db/database.ts';
import type { WorkerSettings } from '../workers/settings.ts';
import type { RunningWorker } from '../workers/start-worker.ts';
import type { Temporal } from './services/connect.ts';

/** Runs a worker in this process until `cleanup` is disposed of. */
export async function runWorker(
  cleanup: AsyncDisposableStack,
  parts: { db: Db; temporal: Temporal; settings: WorkerSettings; log: Logger },
): Promise<RunningWorker> {
  // Loaded late: it takes a while, and a `crawl` beside a running `up` never needs it.
  const { startWorker } = await import('../workers/start-worker.ts');
  const worker = await startWorker(parts);
  // A failure is reported by whoever awaits `ended`, or else by `stop`.
  worker.ended.catch(() => {});
  return cleanup.adopt(worker, (it) => it.stop());
}
