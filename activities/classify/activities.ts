import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import type { Db } from '../../db/connection/database.ts';
import { readItems } from '../../db/queue/batch-items.ts';
import type { BatchRef, BatchResult } from '../../workflows/types/crawl.ts';
import type { Drafts } from '../convert/drafts.ts';
import { finishPage } from '../convert/markdown.ts';
import type { Doubts } from '../doubt/doubts.ts';
import { observationOf } from '../doubt/observation.ts';
import { type ItemResult, settleReviewed } from '../doubt/settle.ts';
import { chunksOf } from '../runtime/chunks.ts';
import { runStage } from '../runtime/stage.ts';
import type { StageResults } from '../stage-results.ts';
import { evidenceGatherer } from './evidence/gather.ts';
import type { Readers } from './evidence/second-page.ts';
import type { StageSettings } from './settings.ts';
import {
  type Item,
  keepsPage,
  settleDropped,
  settleRejected,
  settleVerdict,
  type Visited,
  visitedOf,
} from './settlements.ts';
import { Policies, type Triage, triage } from './triage.ts';

// Scoring blocks the main thread, so it is done a little at a time.
const ROWS_AT_ONCE = 100;

export function createClassifyActivities(
  db: Db,
  doubts: Doubts,
  drafts: Drafts,
  readers: Readers,
  settings: StageSettings,
) {
  const { classify, retryDelaysMs } = settings;
  const policies = new Policies(db, classify.llm);
  const gatherEvidence = evidenceGatherer(db, readers, classify);
  return {
    /** The last stage. It records the result of every item in the batch, and ends the batch. */
    classifyPages: (batch: BatchRef): Promise<BatchResult> =>
      runStage(db, batch, async (lease) => {
        const policy = await policies.current();
        const rows = await readItems<StageResults>(db, batch.id);
        const results = new Map<Item, ItemResult>();
        const uncertain: { row: Item; subject: Visited }[] = [];
        for (const chunk of chunksOf(rows, ROWS_AT_ONCE)) {
          // An earlier attempt may have ended while an item was `claimed` for its second page.
          const converted = chunk.filter(
            ({ stage, stageResults }) => stage === 'converted' || (stage === 'claimed' && stageResults.secondPage),
          );
          const pages = await drafts.take(converted);
          for (const row of chunk) {
            const draft = pages.get(row.id);
            if (!draft) {
              results.set(row, { observation: observationOf(row), settlement: settleDropped(row, retryDelaysMs) });
              continue;
            }
            const drafted = visitedOf(row.stageResults as Required<StageResults>, draft);
            const triaged = triage(drafted, policy);
            if (!triaged.needsLlm && !keepsPage(triaged.verdict)) {
              const observation = observationOf(row, { page: draft, isPersonal: false });
              results.set(row, { observation, settlement: settleRejected(row.id, drafted, triaged.verdict) });
              continue;
            }
            const subject = { ...drafted, page: finishPage(draft) };
            results.set(row, resultOf(row, subject, triaged));
            if (!triaged.band) uncertain.push({ row, subject });
          }
          await yieldToEventLoop();
        }
        await gatherEvidence(lease, uncertain, policy);
        for (const { row, subject } of uncertain) {
          if (subject.evidence?.length) results.set(row, resultOf(row, subject, triage(subject, policy)));
        }
        return settleReviewed(db, doubts, lease, [...results.values()]);
      }),
  };
}

function resultOf(row: Item, visited: Visited, { verdict, needsLlm }: Triage): ItemResult {
  const { id } = row;
  return {
    observation: observationOf(row, { page: visited.page, isPersonal: verdict.personal }),
    settlement: needsLlm ? { id, status: 'judging', page: visited } : settleVerdict(id, visited, verdict),
  };
}
