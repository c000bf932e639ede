import { randomUUID } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import { NativeConnection, type NativeConnectionOptions, Worker } from '@temporalio/worker';
import type { Logger } from 'pino';
import { Registry } from 'prom-client';
import { createLlmActivities } from '../activities/classify/llm/activities.ts';
import type { Db } from '../db/connection/database.ts';
import { CRAWL_QUEUE, LLM_QUEUE, QUEUES, type Queue } from '../workflows/support/messages.ts';
import { createCrawlQueueActivities } from './crawl-activities.ts';
import { measureActivities } from './metrics.ts';
import { announceWorker } from './presence.ts';
import { limitRetries } from './retry-limits.ts';
import type { WorkerSettings } from './settings/worker.ts';
import { installTemporalLogger } from './temporal-logger.ts';
import { tuneGarbageCollector } from './tune-gc.ts';

export interface WorkerOptions {
  db: Db;
  temporal: { connectionOptions: NativeConnectionOptions; namespace: string };
  settings: WorkerSettings;
  log: Logger;
  /** Where its metrics go, if anything reads them. */
  registry?: Registry;
  /** By default, all. */
  queues?: readonly Queue[];
}

type QueueOptions = Parameters<typeof Worker.create>[0];

export interface RunningWorker {
  /** Resolves once the worker has been stopped, and rejects if it breaks. */
  ended: Promise<void>;
}

/** Serves the task queues until `cleanup` is disposed of. */
export async function startWorker(cleanup: AsyncDisposableStack, options: WorkerOptions): Promise<RunningWorker> {
  const { db, temporal, settings, log, registry = new Registry(), queues = QUEUES } = options;
  installTemporalLogger(log);
  tuneGarbageCollector();
  const connection = await NativeConnection.connect(temporal.connectionOptions);
  // It refuses to close under a worker that was created but never ran, and that error would hide the cause.
  cleanup.defer(() => connection.close().catch(() => {}));
  const optionsFor: Record<Queue, () => QueueOptions[]> = {
    crawl() {
      // The later stages of the batches that this worker has fetched come here.
      const ownQueue = `${CRAWL_QUEUE}@${randomUUID().slice(0, 8)}`;
      const activities = createCrawlQueueActivities(cleanup, db, settings, ownQueue);
      return [
        {
          taskQueue: CRAWL_QUEUE,
          activities,
          workflowBundle: { codePath: fileURLToPath(new URL('../workflow-bundle.js', import.meta.url)) },
          // How long a workflow waits for a dead worker before it goes to another.
          stickyQueueScheduleToStartTimeout: '3s',
          maxCachedWorkflows: 200,
        },
        { taskQueue: ownQueue, activities, maxConcurrentActivityTaskPolls: 2 },
      ];
    },
    llm: () => [{ taskQueue: LLM_QUEUE, activities: createLlmActivities(db, settings.classify) }],
  };
  const interceptors = { activity: [limitRetries(), measureActivities(db, log, registry)] };
  const workers = await Promise.all(
    queues
      .flatMap((queue) => optionsFor[queue]())
      .map((queueOptions) =>
        Worker.create({
          connection,
          namespace: temporal.namespace,
          interceptors,
          // A pause reaches a running activity on its next heartbeat.
          maxHeartbeatThrottleInterval: '2s',
          ...queueOptions,
        }),
      ),
  );

  cleanup.defer(await announceWorker(db, queues));
  const shutDown = (): void => {
    for (const worker of workers) if (worker.getState() === 'RUNNING') worker.shutdown();
  };
  const runs = workers.map((worker) => worker.run().finally(shutDown));
  // If one queue's worker breaks, the others must have stopped too before their connection is closed.
  const ended = Promise.allSettled(runs).then(async () => void (await Promise.all(runs)));
  // A failure is reported by whoever awaits `ended`, or else by the cleanup.
  ended.catch(() => {});
  cleanup.defer(() => {
    shutDown();
    return ended;
  });
  return { ended };
}
