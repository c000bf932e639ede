import type { Db } from '../../db/database.ts';
import { type Settlement, settleBatch } from '../../db/settle.ts';
import { readPayloads, readWork, type WorkRow } from '../../db/work.ts';
import type { BatchRef, BatchResult } from '../../workflows/types.ts';
import type { Notes } from '../notes.ts';
import { chunksOf } from '../runtime/chunks.ts';
import { runStage } from '../runtime/stage.ts';
import type { ClassifySettings } from './settings.ts';
import { settleDropped, settleVerdict, visitedOf } from './settlements.ts';
import { Policies, type Policy, triage } from './triage.ts';

export interface ClassifyActivities {
  /** The last stage. It records the result of every row in the batch, and frees them. */
  classifyPages(batch: BatchRef): Promise<BatchResult>;
}

// Scoring blocks the main thread, so it is done a little at a time.
const PAGES_AT_ONCE = 100;

export function createClassifyActivities(
  db: Db,
  { classify, retryDelaysMs }: { classify: ClassifySettings; retryDelaysMs: number[] },
): ClassifyActivities {
  const policies = new Policies(db, classify.llm);
  return {
    classifyPages: (batch) =>
      runStage(db, batch, async (hold) => {
        const policy = await policies.current();
        const rows = await readWork<Notes>(db, batch.id);
        const converted = rows.filter(({ stage }) => stage === 'converted');
        const settlements = rows
          .filter(({ stage }) => stage !== 'converted')
          .map((row) => settleDropped(row, retryDelaysMs));

        for (const chunk of chunksOf(converted, PAGES_AT_ONCE)) {
          const payloads = await readPayloads(db, chunk);
          settlements.push(...chunk.map((row) => classifyRow(row, payloads.get(row.id), policy)));
        }

        const [outage] = rows.flatMap(({ notes: { ending } }) => (ending?.kind === 'postponed' && ending.outage) || []);
        return { tally: await settleBatch(db, hold, settlements), outage };
      }),
  };
}

function classifyRow({ id, notes }: WorkRow<Notes>, payload: Buffer | undefined, policy: Policy): Settlement {
  if (!payload) return { id, status: 'pending', delayMs: 0 };
  const visited = visitedOf(notes as Required<Notes>, JSON.parse(payload.toString()));
  const { verdict, needsLlm } = triage(visited, policy);
  return needsLlm ? { id, status: 'judging', page: visited } : settleVerdict(id, visited, verdict);
}
