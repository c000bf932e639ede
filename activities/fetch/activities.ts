import { setTimeout as sleep } from 'node:timers/promises';
import { Context } from '@temporalio/activity';
import type { Db } from '../../db/database.ts';
import { readOutages } from '../../db/outages.ts';
import { addressCooldowns, countStages, crawlOf, readWork, type WorkRow } from '../../db/work.ts';
import type { BatchRef, StageTally } from '../../workflows/types.ts';
import type { ClassifySettings } from '../classify/settings.ts';
import { Breaker } from '../doubt/breaker.ts';
import type { Notes } from '../notes.ts';
import { runStage, SHUTDOWN_GRACE_MS } from '../runtime/stage.ts';
import type { Fetcher } from './fetcher.ts';
import { postponed } from './results.ts';
import { Saver } from './saver.ts';

export interface FetchActivities {
  /** Asked to cancel, it starts no more requests, keeps what those under way bring, and returns. */
  fetchPages(batch: BatchRef): Promise<StageTally>;
}

export const createFetchActivities = (
  db: Db,
  fetcher: Fetcher,
  { classify: { rules }, retryDelaysMs }: { classify: ClassifySettings; retryDelaysMs: number[] },
): FetchActivities => ({
  fetchPages: (batch) =>
    runStage(db, batch, async (hold, lost) => {
      const { cancellationSignal } = Context.current();
      const ended = new AbortController();
      const stop = AbortSignal.any([cancellationSignal, lost, ended.signal]);
      const since = performance.now();
      const retriesMs = retryDelaysMs.reduce((sum, ms) => sum + ms, 0);
      const breaker = new Breaker(await readOutages(db, await crawlOf(db, batch.id)), await addressCooldowns(db));
      const rows = await readWork<Notes>(db, batch.id, 'claimed');
      const saver = new Saver(db, hold, fetcher.backlog);

      async function fetchRow({
        id,
        url,
        attempts,
        refreshes,
        coolingMs,
        condition,
        doubt,
      }: WorkRow<Notes>): Promise<void> {
        const { hostname } = new URL(url);
        const isLastTry =
          attempts >= retryDelaysMs.length || (doubt === 'open' && breaker.hasGivenUp(hostname, retriesMs));
        const { contact, ...result } =
          coolingMs > 0
            ? { ...postponed(coolingMs), contact: undefined }
            : await fetcher.fetch(url, {
                ...{ stop, rules, condition, since },
                exact: refreshes > 0,
                willRetry: !isLastTry,
                afresh: doubt !== null,
                // One that a portal has sent on must get there, to be doubted and start again from its own address.
                holdBack: refreshes > 0 ? undefined : (address) => breaker.holdBack(hostname, address),
              });
        saver.addCooldowns(fetcher.cooldowns(url, contact?.address));
        // Left as it is, the row is there for the next attempt, or is released with the batch.
        if (stop.aborted && result.kind === 'postponed') return;
        saver.add(
          result.kind === 'fetched'
            ? { id, to: 'fetched', notes: { response: result.response, contact, isLastTry }, payload: result.body }
            : { id, to: 'dropped', notes: { ending: result, contact, isLastTry } },
        );
      }

      // Other sites should go ahead each time, since the first few may really be dead.
      const done = Promise.all((breaker.isOpen ? shuffled(rows) : rows).map(fetchRow)).then(() => true);
      try {
        while (!(await Promise.race([done, saver.due().then(() => false)]))) {
          await saver.save();
          lost.throwIfAborted();
          if (isAbandoned()) {
            await Promise.race([done, sleep(SHUTDOWN_GRACE_MS)]);
            break;
          }
        }
        await saver.save();
      } finally {
        ended.abort();
        saver.close();
      }
      if (isAbandoned()) cancellationSignal.throwIfAborted();
      return countStages(db, batch.id);
    }),
});

/** Cancelled, but not by the workflow: the worker is stopping, or Temporal has given this attempt up. */
function isAbandoned(): boolean {
  const { cancellationSignal, cancellationDetails } = Context.current();
  return cancellationSignal.aborted && !cancellationDetails?.cancelRequested;
}

const shuffled = <T>(items: T[]): T[] =>
  items
    .map((item) => ({ item, place: Math.random() }))
    .sort((a, b) => a.place - b.place)
    .map(({ item }) => item);
