import type { Db } from '../../db/connection/database.ts';
import { advance, countStages, type Move, readStageResults } from '../../db/queue/batch-items.ts';
import type { BatchRef, StageTally } from '../../workflows/types/crawl.ts';
import { postponed } from '../fetch/results.ts';
import { runStage } from '../runtime/stage.ts';
import type { StageResults } from '../stage-results.ts';
import type { Drafts } from './drafts.ts';

export const createConvertActivities = (db: Db, drafts: Drafts) => ({
  convertPages: (batch: BatchRef): Promise<StageTally> =>
    runStage(db, batch, async (lease) => {
      const items = await readStageResults<StageResults>(db, batch.id, 'validated');
      const results = await drafts.make(items);
      const moves = items.map(({ id }): Move<StageResults> => {
        // A missing body means fetch again.
        const result = results.get(id) ?? postponed();
        return result.kind === 'page'
          ? { id, to: 'converted' }
          : { id, to: 'dropped', stageResults: { ending: result } };
      });
      await advance(db, lease, 'validated', moves);
      return countStages(db, batch.id);
    }),
});
