import { setTimeout as sleep } from 'node:timers/promises';
import type { Db } from '../../db/database.ts';
import { liveWorkers, REPORT_EVERY_MS } from '../../db/workers.ts';
import { followCrawl } from '../crawls/follow.ts';
import { type CrawlOptions, listNamed, startCrawl } from '../crawls/start.ts';
import { INTERRUPTED, interruption } from '../interrupt.ts';
import { UserError } from '../launcher/user-error.js';
import { createLog } from '../output/log.ts';
import { outcomeTable } from '../output/progress.ts';
import { say } from '../output/terminal.ts';
import { runWorker } from '../run-worker.ts';
import { connectServices } from '../services/connect.ts';
import { readServiceSettings } from '../settings/services.ts';
import { readWorkerSettings, remindOfContact } from '../settings/worker.ts';

export async function crawl(name: string, options: CrawlOptions & { json?: boolean; detach?: boolean }): Promise<void> {
  const services = readServiceSettings({ strictPorts: false });
  const settings = readWorkerSettings();
  const log = createLog();
  const list = await listNamed(name);

  await using cleanup = new AsyncDisposableStack();
  const { db, temporal } = await connectServices(cleanup, services);
  const handle = await startCrawl(db, temporal.client, list, options);
  const { workflowId } = handle;
  if (options.detach) {
    console.log(options.json ? JSON.stringify({ workflowId }) : workflowId);
    if ((await liveWorkers(db)).length === 0) say('No worker is running; the crawl will begin with homescroll up.');
    return;
  }

  const stop = interruption();
  const began = performance.now();
  if (temporal.uiUrl) say(`${temporal.uiUrl}/namespaces/${temporal.namespace}/workflows/${workflowId}`);
  const followed = followCrawl(db, temporal.client, handle, stop);
  const needsWorker = await noWorkerLeft(db, followed);
  if (needsWorker) remindOfContact();
  const worker = needsWorker ? await runWorker(cleanup, { db, temporal, settings, log }) : undefined;
  const progress = await Promise.race([followed, worker?.ended.then(() => undefined) ?? followed]);

  if (!progress) {
    say(`${workflowId} is still open: run this command again to rejoin it, or homescroll cancel to end it.`);
    process.exitCode = INTERRUPTED;
    return;
  }
  const seconds = Math.round(performance.now() - began) / 1000;
  console.log(options.json ? JSON.stringify({ ...progress, workflowId, seconds }) : outcomeTable(progress));
  if (progress.message) throw new UserError(progress.message);
}

/** Resolves true as soon as no worker is running, now or because the last one stops, and false if `work` ends first. */
async function noWorkerLeft(db: Db, work: Promise<unknown>): Promise<boolean> {
  const ended = work.then(
    () => true,
    () => true,
  );
  do {
    // While the database is away, nothing can be known, and no worker could work.
    if ((await liveWorkers(db).catch(() => undefined))?.length === 0) return true;
  } while (!(await Promise.race([ended, sleep(REPORT_EVERY_MS, false)])));
  return false;
}
