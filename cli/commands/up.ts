import type { WorkerSettings } from '../../workers/settings.ts';
import { followCrawl } from '../crawls/follow.ts';
import { type CrawlOptions, type List, listNamed, startCrawl } from '../crawls/start.ts';
import { reserveFeed } from '../feed-server.ts';
import { aborted, interruption } from '../interrupt.ts';
import { UserError } from '../launcher/user-error.js';
import { createLog } from '../output/log.ts';
import { outcomeTable } from '../output/progress.ts';
import { say } from '../output/terminal.ts';
import { runWorker } from '../run-worker.ts';
import { connectServices } from '../services/connect.ts';
import { readServiceSettings, type ServiceSettings } from '../settings/services.ts';
import { readWorkerSettings, remindOfContact } from '../settings/worker.ts';

export interface Deployment {
  services: ServiceSettings;
  worker: WorkerSettings;
  strictPorts: boolean;
  lists: List[];
  crawlOptions: CrawlOptions;
  exitAfterCrawls: boolean;
}

const HEALTH_DEADLINE_MS = 2_000;

export async function up(names: string[], crawlOptions: CrawlOptions): Promise<void> {
  const services = readServiceSettings({ strictPorts: true });
  const worker = readWorkerSettings();
  const lists = await Promise.all(names.map(listNamed));
  if (lists.length > 0) remindOfContact();
  await runEverything({ services, worker, strictPorts: true, lists, crawlOptions, exitAfterCrawls: false });
}

/** Runs the services, a worker and the feed until Ctrl-C. */
export async function runEverything(deployment: Deployment): Promise<void> {
  const { services, strictPorts, lists, crawlOptions, exitAfterCrawls } = deployment;
  const log = createLog();
  const stop = interruption();
  await using cleanup = new AsyncDisposableStack();

  const feed = await reserveFeed(cleanup, strictPorts);
  const { db, temporal } = await connectServices(cleanup, services);
  if (stop.aborted) return;
  const { client } = temporal;
  const worker = await runWorker(cleanup, { db, temporal, settings: deployment.worker, log });
  const checkHealth = async (): Promise<void> => {
    await client.withDeadline(Date.now() + HEALTH_DEADLINE_MS, () => client.workflowService.getSystemInfo({}));
  };
  await feed.open({ db, log, temporal: client, checkHealth });
  say(`Feed      ${feed.url}`);
  say(`Temporal  ${[temporal.uiUrl, `(server at ${temporal.connectionOptions.address})`].join(' ').trim()}`);

  const crawlAll = async (): Promise<void> => {
    const handles = [];
    for (const list of lists) handles.push(await startCrawl(db, client, list, crawlOptions));
    for (const handle of handles) {
      try {
        const progress = await followCrawl(db, client, handle, stop);
        if (progress) console.log(outcomeTable(progress));
        if (progress?.message) throw new UserError(progress.message);
      } catch (error) {
        // One crawl's end is no reason to take the feed down.
        if (exitAfterCrawls || !(error instanceof UserError)) throw error;
        say(error.message);
      }
    }
    if (exitAfterCrawls || stop.aborted) return;
    say(lists.length > 0 ? `Open ${feed.url} to scroll. Ctrl-C stops everything.` : 'Ready. Ctrl-C stops everything.');
    await aborted(stop);
  };
  await Promise.race([crawlAll(), aborted(stop), worker.ended]);
}
