import { setTimeout as sleep } from 'node:timers/promises';
import { Context } from '@temporalio/activity';
import type { Db } from '../../db/database.ts';
import { advance, type Cooldown, countStages, type Move, readWork, saveCooldowns } from '../../db/work.ts';
import type { BatchRef, StageTally } from '../../workflows/types.ts';
import type { ClassifySettings } from '../classify/settings.ts';
import type { Notes } from '../notes.ts';
import { runStage } from '../runtime/stage.ts';
import type { Fetcher } from './fetcher.ts';
import { type FetchResult, postponed } from './results.ts';

export interface FetchActivities {
  /** Asked to cancel, it starts no more requests, keeps what those under way bring, and returns. */
  fetchPages(batch: BatchRef): Promise<StageTally>;
}

// A crash loses what has not been saved, and each save is one statement.
const SAVE_EVERY_MS = 500;
// A worker that is stopping does not wait for slow sites.
const SHUTDOWN_GRACE_MS = 1_500;

export const createFetchActivities = (db: Db, fetcher: Fetcher, { rules }: ClassifySettings): FetchActivities => ({
  fetchPages: (batch) =>
    runStage(db, batch, async (hold, lost) => {
      const { cancellationSignal } = Context.current();
      const ended = new AbortController();
      const stop = AbortSignal.any([cancellationSignal, lost, ended.signal]);
      const moves: Move<Notes>[] = [];
      const cooldowns: Cooldown[] = [];
      const save = async (): Promise<void> => {
        const finished = moves.splice(0);
        await saveCooldowns(db, cooldowns.splice(0));
        await advance(db, hold, 'claimed', finished);
      };

      const rows = await readWork<Notes>(db, batch.id, 'claimed');
      const fetches = rows.map(async ({ id, url, refreshes, coolingMs, condition }) => {
        const result =
          coolingMs > 0
            ? postponed(coolingMs)
            : await fetcher.fetch(url, { stop, rules, condition, exact: refreshes > 0 });
        cooldowns.push(...fetcher.cooldowns(url));
        // Left as it is, the row is there for the next attempt, or is released with the batch.
        if (!(stop.aborted && result.kind === 'postponed')) moves.push(toMove(id, result));
      });
      const done = Promise.all(fetches).then(() => true);

      try {
        while (!(await Promise.race([done, sleep(SAVE_EVERY_MS, false)]))) {
          await save();
          lost.throwIfAborted();
          if (isAbandoned()) {
            await Promise.race([done, sleep(SHUTDOWN_GRACE_MS)]);
            break;
          }
        }
        await save();
      } finally {
        ended.abort();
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

function toMove(id: number, result: FetchResult): Move<Notes> {
  return result.kind === 'fetched'
    ? { id, to: 'fetched', notes: { response: result.response }, payload: result.body }
    : { id, to: 'dropped', notes: { ending: result } };
}
