import { fileURLToPath } from 'node:url';
import { NativeConnection, type NativeConnectionOptions, Worker, type WorkerOptions } from '@temporalio/worker';
import type { Logger } from 'pino';
import { createClassifyActivities } from '../activities/classify/activities.ts';
import { createLlmActivities } from '../activities/classify/llm/activities.ts';
import { createConvertActivities } from '../activities/convert/activities.ts';
import { Converter } from '../activities/convert/converter.ts';
import { createCrawlActivities } from '../activities/crawl/activities.ts';
import { createEmbedActivities } from '../activities/embed/activities.ts';
import { createFetchActivities } from '../activities/fetch/activities.ts';
import { Fetcher } from '../activities/fetch/fetcher.ts';
import type { LongActivities, QuickActivities } from '../activities/index.ts';
import { createSourceActivities } from '../activities/sources/activities.ts';
import { createValidateActivities } from '../activities/validate/activities.ts';
import { createRecheckActivities } from '../activities/validate/recheck.ts';
import type { Db } from '../db/database.ts';
import { latestCrawledUrls } from '../db/sites.ts';
import { CRAWL_QUEUE, LLM_QUEUE } from '../workflows/messages.ts';
import { giveUpOnLastingFaults } from './give-up.ts';
import { announceWorker } from './presence.ts';
import type { WorkerSettings } from './settings.ts';
import { installTemporalLogger } from './temporal-logger.ts';

export interface WorkerParts {
  db: Db;
  temporal: { connectionOptions: NativeConnectionOptions; namespace: string };
  settings: WorkerSettings;
  log: Logger;
}

export interface RunningWorker {
  /** Resolves once the worker has been stopped, and rejects if it breaks. */
  ended: Promise<void>;
  stop(): Promise<void>;
}

export async function startWorker({ db, temporal, settings, log }: WorkerParts): Promise<RunningWorker> {
  installTemporalLogger(log);
  const fetcher = new Fetcher(settings.fetch, () => latestCrawledUrls(db, 3));
  const converter = new Converter();
  const activities: LongActivities & QuickActivities = {
    ...createCrawlActivities(db),
    ...createSourceActivities(db, settings.sources),
    ...createFetchActivities(db, fetcher, settings.classify),
    ...createValidateActivities(db, settings.validate),
    ...createConvertActivities(db, converter),
    ...createClassifyActivities(db, settings),
    ...createRecheckActivities(db, fetcher),
    ...createEmbedActivities(db, settings.embed),
  };

  const connection = await NativeConnection.connect(temporal.connectionOptions);
  const common = {
    connection,
    namespace: temporal.namespace,
    interceptors: { activity: [giveUpOnLastingFaults] },
    // A pause reaches a running activity on its next heartbeat.
    maxHeartbeatThrottleInterval: '2s',
  } satisfies Partial<WorkerOptions>;
  const workers = await Promise.all([
    Worker.create({
      ...common,
      taskQueue: CRAWL_QUEUE,
      activities,
      workflowBundle: { codePath: fileURLToPath(new URL('../workflow-bundle.js', import.meta.url)) },
      // How long a workflow waits for a dead worker before it goes to another.
      stickyQueueScheduleToStartTimeout: '3s',
      maxCachedWorkflows: 200,
    }),
    Worker.create({ ...common, taskQueue: LLM_QUEUE, activities: createLlmActivities(db, settings.classify) }),
  ]);

  const retire = await announceWorker(db);
  const shutDown = (): void => {
    for (const worker of workers) if (worker.getState() === 'RUNNING') worker.shutdown();
  };
  const runs = workers.map((worker) => worker.run().finally(shutDown));
  const ended = Promise.allSettled(runs).then(async () => {
    await Promise.all([retire(), fetcher.close(), converter.close(), connection.close(), ...runs]);
  });
  return {
    ended,
    async stop() {
      shutDown();
      await ended;
    },
  };
}
