import type { Db } from '../../db/connection/database.ts';
import { readItems } from '../../db/queue/batch-items.ts';
import { deleteFinished } from '../../db/rechecks/due.ts';
import { readStoredPages } from '../../db/rechecks/stored-pages.ts';
import type { BatchRef, BatchResult, Crawl } from '../../workflows/types/crawl.ts';
import type { Harvest } from '../../workflows/types/harvest.ts';
import type { StageSettings } from '../classify/settings.ts';
import type { Item } from '../classify/settlements.ts';
import { Policies } from '../classify/triage.ts';
import type { Drafts } from '../convert/drafts.ts';
import { finishPage } from '../convert/markdown.ts';
import type { Doubts } from '../doubt/doubts.ts';
import { observationOf } from '../doubt/observation.ts';
import { type ItemResult, settleReviewed } from '../doubt/settle.ts';
import { chunksOf } from '../runtime/chunks.ts';
import { withHeartbeat } from '../runtime/heartbeat.ts';
import { runStage } from '../runtime/stage.ts';
import type { StageResults } from '../stage-results.ts';
import { compare } from './compare.ts';
import { loadRevisits } from './load.ts';

// Comparing blocks the main thread, so it is done a little at a time.
const PAGES_AT_ONCE = 50;

export function createRecheckActivities(
  db: Db,
  doubts: Doubts,
  drafts: Drafts,
  { classify, retryDelaysMs }: StageSettings,
) {
  const policies = new Policies(db, classify.llm);
  return {
    loadRevisits: (crawl: Crawl): Promise<Harvest> => withHeartbeat(() => loadRevisits(db, crawl)),

    /** A recheck's last stage, in place of `classifyPages`. */
    comparePages: (batch: BatchRef): Promise<BatchResult> =>
      runStage(db, batch, async (lease) => {
        const settings = { policy: await policies.current(), rules: classify.rules, retryDelaysMs };
        const rows = await readItems<StageResults>(db, batch.id);
        const found: ItemResult[] = [];
        for (const chunk of chunksOf(rows, PAGES_AT_ONCE)) {
          const sites = await readStoredPages(db, idsOf(chunk));
          const converted = chunk.filter(({ stage }) => stage === 'converted');
          const pages = await drafts.take(converted);
          for (const row of chunk) {
            const site = sites.get(row.id);
            const page = pages.get(row.id);
            found.push(site ? compare(row, page && finishPage(page), site, settings) : deleted(row));
          }
        }

        const result = await settleReviewed(db, doubts, lease, found, { isRecheck: true });
        await deleteFinished(db, idsOf(rows));
        return result;
      }),
  };
}

/** The operator may delete a site while it waits for its recheck. */
const deleted = (row: Item): ItemResult => ({
  settlement: { id: row.id, status: 'rejected', reason: 'inconclusive' },
  observation: observationOf({ ...row, stageResults: {} }),
});

const idsOf = (rows: { id: number }[]): number[] => rows.map(({ id }) => id);
