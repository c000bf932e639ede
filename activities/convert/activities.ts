import type { Db } from '../../db/database.ts';
import { advance, countStages, type Move, readNotes, readPayloads } from '../../db/work.ts';
import type { BatchRef, StageTally } from '../../workflows/types.ts';
import { postponed } from '../fetch/results.ts';
import type { Notes } from '../notes.ts';
import { chunksOf } from '../runtime/chunks.ts';
import { runStage } from '../runtime/stage.ts';
import type { Converter } from './converter.ts';

export interface ConvertActivities {
  convertPages(batch: BatchRef): Promise<StageTally>;
}

// Bounds memory: a body may be 2 MiB.
const PAGES_AT_ONCE = 64;

export const createConvertActivities = (db: Db, converter: Converter): ConvertActivities => ({
  convertPages: (batch) =>
    runStage(db, batch, async (hold) => {
      for (const rows of chunksOf(await readNotes<Required<Notes>>(db, batch.id, 'validated'), PAGES_AT_ONCE)) {
        const bodies = await readPayloads(db, rows);
        const moves = rows.map(async ({ id, notes }): Promise<Move<Notes>> => {
          const body = bodies.get(id);
          // A missing body means fetch again.
          const result = body ? await converter.convert(notes.response, body) : postponed();
          return result.kind === 'page'
            ? { id, to: 'converted', payload: Buffer.from(JSON.stringify(result.page)) }
            : { id, to: 'dropped', notes: { ending: result } };
        });
        await advance(db, hold, 'validated', await Promise.all(moves));
      }
      return countStages(db, batch.id);
    }),
});
