import { fileURLToPath } from 'node:url';
import { NativeConnection, type NativeConnectionOptions, Worker } from '@temporalio/worker';
import type { Logger } from 'pino';
import { createClassifyActivities } from '../activities/classify/activities.ts';
import { createConvertActivities } from '../activities/convert/activities.ts';
import { Converter } from '../activities/convert/converter.ts';
import { createCrawlActivities } from '../activities/crawl/activities.ts';
import { createFetchActivities } from '../activities/fetch/activities.ts';
import { Fetcher } from '../activities/fetch/fetcher.ts';
import type { LongActivities, QuickActivities } from '../activities/index.ts';
import { createListActivities } from '../activities/sources/list.ts';
import { createValidateActivities } from '../activities/validate/activities.ts';
import type { Db } from '../db/database.ts';
import { latestCrawledUrls } from '../db/sites.ts';
import { CRAWL_QUEUE } from '../workflows/messages.ts';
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
    ...createListActivities(db),
    ...createFetchActivities(db, fetcher),
    ...createValidateActivities(db, settings.validate),
    ...createConvertActivities(db, converter),
    ...createClassifyActivities(db, settings.retryDelaysMs),
  };

  const connection = await NativeConnection.connect(temporal.connectionOptions);
  const worker = await Worker.create({
    connection,
    namespace: temporal.namespace,
    taskQueue: CRAWL_QUEUE,
    workflowBundle: { codePath: fileURLToPath(new URL('../workflow-bundle.js', import.meta.url)) },
    activities,
    interceptors: { activity: [giveUpOnLastingFaults] },
    // A pause reaches a running fetch on its next heartbeat.
    maxHeartbeatThrottleInterval: '2s',
    // How long a workflow waits for a dead worker before it goes to another.
    stickyQueueScheduleToStartTimeout: '3s',
    maxCachedWorkflows: 200,
  });

  const retire = await announceWorker(db);
  const ended = worker.run().finally(async () => {
    await Promise.all([retire(), fetcher.close(), converter.close(), connection.close()]);
  });
  return {
    ended,
    async stop() {
      if (worker.getState() === 'RUNNING') worker.shutdown();
      await ended;
    },
  };
}
