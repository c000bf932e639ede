import { setTimeout as sleep } from 'node:timers/promises';
import { Context } from '@temporalio/activity';
import type { Db } from '../../db/connection/database.ts';
import { readOutages } from '../../db/crawls/outages.ts';
import { type BatchItem, readItems } from '../../db/queue/batch-items.ts';
import { type Lease, readBatch } from '../../db/queue/batches.ts';
import { readCooldowns } from '../../db/queue/cooldowns.ts';
import { beginFetch } from '../../db/queue/platforms.ts';
import { isApprovedRecheck } from '../../db/rechecks/stored-pages.ts';
import type { BatchRef, FetchedBatch } from '../../workflows/types/crawl.ts';
import type { ClassifySettings } from '../classify/settings.ts';
import { Breaker } from '../doubt/breaker.ts';
import type { Handover } from '../runtime/handover.ts';
import { runStage, SHUTDOWN_GRACE_MS } from '../runtime/stage.ts';
import type { StageResults } from '../stage-results.ts';
import { isWithin } from '../urls/is-within.ts';
import { BatchSplitter } from './batch-splitter.ts';
import type { Fetcher } from './fetcher.ts';
import { PlatformQueue } from './politeness/platform-queue.ts';
import { type Contact, postponed } from './results.ts';
import { Saver } from './saver.ts';

export function createFetchActivities(
  db: Db,
  fetcher: Fetcher,
  { bodies, queue }: { bodies: Handover<Uint8Array>; queue: string },
  { classify: { rules }, retryDelaysMs }: { classify: ClassifySettings; retryDelaysMs: number[] },
) {
  const retriesMs = retryDelaysMs.reduce((sum, ms) => sum + ms, 0);
  const fetching = fetcher.leases;

  /** The operator's decision overrides the rules for the site itself, and not for where it redirects to. */
  const rulesOutside = (site: string): Pick<typeof rules, 'ruleOut'> => ({
    ruleOut: (url) => (isWithin(url, site) ? undefined : rules.ruleOut(url)),
  });

  async function fetchBatch(lease: Lease, lost: AbortSignal): Promise<FetchedBatch> {
    const { batchId } = lease;
    const { cancellationSignal } = Context.current();
    const ended = new AbortController();
    const stop = AbortSignal.any([cancellationSignal, lost, ended.signal]);
    const since = performance.now();
    const { crawlId, parts } = await readBatch(db, batchId);
    const breaker = new Breaker(await readOutages(db, crawlId), await readCooldowns(db));
    await beginFetch(db, lease);
    const items = await readItems<StageResults>(db, batchId, 'claimed');
    const platformQueue = new PlatformQueue(db, fetcher.politeness, batchId, fetching);
    const byPlatform = Map.groupBy(items, ({ platform }) => platform);
    await platformQueue.refresh([...byPlatform.keys()]);
    const saver = new Saver(db, lease, fetcher);
    const splitter = new BatchSplitter(db, lease, items, { parts, queue });

    async function fetchItem(item: BatchItem<StageResults>, onLocated?: () => void): Promise<void> {
      const { id, url, attempts, refreshes, coolingMs, condition, doubt } = item;
      const { hostname } = new URL(url);
      const isLastTry =
        attempts >= retryDelaysMs.length || (doubt === 'open' && breaker.hasGivenUp(hostname, retriesMs));
      // Few addresses meet a rule, so only for those is the operator's decision looked up.
      const isApproved = item.isRecheck && rules.ruleOut(url) !== undefined && (await isApprovedRecheck(db, id));
      const contact: Contact = {};
      item.stageResults = { contact };
      const { contact: _, ...result } =
        coolingMs > 0
          ? { ...postponed(coolingMs), contact }
          : await fetcher.fetch(url, {
              ...{ stop, condition, since, contact, onLocated },
              rules: isApproved ? rulesOutside(url) : rules,
              exact: refreshes > 0,
              willRetry: !isLastTry,
              isRetry: attempts > 0 || doubt !== null,
              afresh: doubt !== null,
              // A meta refresh may be a captive portal's. It is followed even in an outage, so that the result is
              // doubted and the candidate starts again from its own URL.
              checkAddress: refreshes > 0 ? undefined : (address) => breaker.blockFor(hostname, address),
            });
      saver.addCooldowns(fetcher.cooldowns(url, contact.address));
      // An unsaved item is fetched by the next attempt, or released with the batch.
      if (stop.aborted && result.kind === 'postponed') return;
      if (result.kind === 'fetched') {
        // The host that a redirect led to may be asked for a second page, by any worker.
        if (result.response.url !== url) saver.addCooldowns(fetcher.cooldowns(result.response.url));
        item.stageResults = { response: result.response, contact, isLastTry, frameset: item.frameset ?? undefined };
        saver.add({ id, to: 'fetched', stageResults: item.stageResults, payload: result.body });
        bodies.keep(item, result.body);
      } else {
        item.stageResults = { ending: result, contact, isLastTry };
        saver.add({ id, to: 'dropped', stageResults: item.stageResults });
      }
    }

    // During an outage the first few sites are the probes. They may really be dead, so each batch picks others.
    const inOrder = breaker.isOpen ? shuffled(items) : items;
    // Crowded platforms set the crawl's time, so their sites do not wait behind the others.
    const begin = (item: BatchItem<StageResults>): Promise<void> =>
      byPlatform.get(item.platform)?.length === 1
        ? fetcher.intake.run((onLocated) => fetchItem(item, onLocated))
        : fetchItem(item);
    const done = Promise.all(inOrder.map((item) => platformQueue.run(item, () => begin(item)))).then(() => true);
    try {
      while (!(await Promise.race([done, saver.due().then(() => false)]))) {
        if (stop.aborted) platformQueue.releaseAll();
        splitter.add(await saver.save());
        lost.throwIfAborted();
        if (isAbandoned()) {
          await Promise.race([done, sleep(SHUTDOWN_GRACE_MS)]);
          break;
        }
        await splitter.splitIfDue();
        await platformQueue.refresh();
      }
      splitter.add(await saver.save());
      await splitter.end();
    } finally {
      ended.abort();
      platformQueue.releaseAll();
      saver.close();
    }
    if (isAbandoned()) cancellationSignal.throwIfAborted();
    return { parts: splitter.parts, queue };
  }

  return {
    /** On cancellation it starts no more requests, saves the results of those under way, and returns. */
    fetchPages: (batch: BatchRef): Promise<FetchedBatch> =>
      runStage(db, batch, (lease, lost) => {
        fetching.add(lease);
        return fetchBatch(lease, lost).finally(() => fetching.delete(lease));
      }),
  };
}

/** Cancelled, but not by the workflow: the worker is stopping, or Temporal has given this attempt up. */
function isAbandoned(): boolean {
  const { cancellationSignal, cancellationDetails } = Context.current();
  return cancellationSignal.aborted && !cancellationDetails?.cancelRequested;
}

const shuffled = <T>(items: T[]): T[] =>
  items
    .map((item) => ({ item, order: Math.random() }))
    .sort((a, b) => a.order - b.order)
    .map(({ item }) => item);
