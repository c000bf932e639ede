import { readWorkerSettings } from '../../workers/settings/worker.ts';
import type { RunningWorker } from '../../workers/start-worker.ts';
import { type Ending, followCrawls } from '../crawls/follow.ts';
import { type CrawlOptions, type Recrawl, startCrawls, type Targets } from '../crawls/start.ts';
import { requireReady, targetsNamed } from '../crawls/targets.ts';
import { UserError } from '../launcher/user-error.js';
import { createLog } from '../output/log.ts';
import { outcomeTable, totalOf } from '../output/progress.ts';
import { closingNote } from '../output/reclassify.ts';
import { endingText } from '../output/sources.ts';
import { say } from '../output/terminal.ts';
import { INTERRUPTED, interruption } from '../runtime/interrupt.ts';
import { rateIfFew } from '../runtime/quality-rating.ts';
import { isWorkerRunning, noWorkerLeft, remindOfContact, runWorker } from '../runtime/worker.ts';
import { connectServices } from '../services/connect.ts';
import { readServiceSettings } from '../settings/services.ts';

export type Options = CrawlOptions & { json?: boolean; detach?: boolean };

const NOTHING_TO: Record<string, string> = {
  recheck: 'No stored site is due or has such an address. Hidden, blocked and removed sites are not rechecked.',
  retry: 'No rejected candidate matches.',
};
const NAMES_A_SETTING = /\b(HOMESCROLL|LLM|OPENROUTER)_[A-Z]/;
const WORKER_HAS_ITS_OWN =
  "The worker that was already running has its own settings, not this command's; restart it to change them.";

export async function crawl(what: string | Recrawl, options: Options): Promise<void> {
  const services = readServiceSettings();
  const settings = readWorkerSettings();
  const log = createLog('warn');
  const targets: Targets =
    typeof what === 'string' ? await targetsNamed([what], options) : { lists: [], recrawl: what };

  await using cleanup = new AsyncDisposableStack();
  const { db, temporal } = await connectServices(cleanup, services);
  const { client } = temporal;
  const hasWorker = await isWorkerRunning(db);
  // A worker that is running has settings of its own, and reports for itself what a source lacks.
  if (!hasWorker) requireReady(targets.sources, options);
  const isReclassifying = targets.recrawl?.source === 'reclassify';
  if (hasWorker && isReclassifying) say(WORKER_HAS_ITS_OWN);
  let worker: RunningWorker | undefined;
  /** Starts a worker of this command's own, as soon as there is no other. */
  const workUntil = async (ended: Promise<unknown>): Promise<void> => {
    if (!worker && (await noWorkerLeft(db, ended))) {
      if (!isReclassifying) remindOfContact();
      worker = await runWorker(cleanup, { db, temporal, settings, log });
    }
    await Promise.race([ended, worker?.ended ?? ended]);
  };
  const handles = await startCrawls(db, client, targets, options, workUntil);
  if (options.detach) {
    for (const { workflowId } of handles) console.log(options.json ? JSON.stringify({ workflowId }) : workflowId);
    if (!hasWorker) say('No worker is running; the crawl will begin with homescroll up.');
    return;
  }

  const stop = interruption();
  const began = performance.now();
  const seconds = (): number => Math.round(performance.now() - began) / 1000;
  const isSeveral = handles.length > 1;
  for (const { workflowId } of temporal.uiUrl ? handles : []) {
    say(`${temporal.uiUrl}/namespaces/${temporal.namespace}/workflows/${workflowId}`);
  }
  const endings: Ending[] = [];
  const follow = async (): Promise<void> => {
    for await (const ending of followCrawls({ db, client, stop }, handles, targets)) {
      const { workflowId, progress, problem } = ending;
      endings.push(ending);
      if (progress && options.json) console.log(JSON.stringify({ ...progress, workflowId, seconds: seconds() }));
      else if (progress) console.log(endingText(progress, isSeveral ? workflowId : undefined));
      if (problem && isSeveral) say(problem);
    }
  };
  await workUntil(follow());

  const open = handles.filter((handle) => !endings.some(({ workflowId }) => workflowId === handle.workflowId));
  for (const { workflowId } of open) {
    say(`${workflowId} is still open: run this command again to rejoin it, or homescroll cancel to end it.`);
    process.exitCode = INTERRUPTED;
  }
  if (open.length > 0) return;
  await rateIfFew(db);
  const { progress } = endings[0] ?? {};
  if (targets.recrawl && progress?.state === 'done') {
    const { source, all } = targets.recrawl;
    const note = isReclassifying ? closingNote(progress, all) : progress.candidates === 0 && NOTHING_TO[source];
    if (note) say(note);
  }
  const unfinished = endings.filter(({ problem }) => problem);
  if (isSeveral) {
    const total = totalOf(endings.flatMap(({ progress }) => progress ?? []));
    console.log(options.json ? JSON.stringify({ ...total, seconds: seconds() }) : `In all, ${outcomeTable(total)}`);
  }
  if (!unfinished[0]) return;
  const named = `Not finished, for the reasons above: ${unfinished.map(({ workflowId }) => workflowId).join(', ')}.`;
  const isWorkersSetting = !worker && unfinished.some(({ problem = '' }) => NAMES_A_SETTING.test(problem));
  const problem = isSeveral ? named : unfinished[0].problem;
  throw new UserError(isWorkersSetting ? `${problem}\n${WORKER_HAS_ITS_OWN}` : problem);
}
