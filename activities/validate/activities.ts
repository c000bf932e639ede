import type { Db } from '../../db/connection/database.ts';
import { advance, countStages, type Move, readStageResults } from '../../db/queue/batch-items.ts';
import type { BatchRef, StageTally } from '../../workflows/types/crawl.ts';
import type { Converter } from '../convert/converter.ts';
import type { Drafts } from '../convert/drafts.ts';
import { type NotFetched, postponed } from '../fetch/results.ts';
import type { Failure } from '../outcome.ts';
import { removalBy } from '../owners/directives.ts';
import { runStage } from '../runtime/stage.ts';
import type { StageResults } from '../stage-results.ts';
import { type ValidateSettings, validateResponse } from './validate-response.ts';

type Item = { id: number; stageResults: Required<StageResults> };

export function createValidateActivities(db: Db, converter: Converter, drafts: Drafts, settings: ValidateSettings) {
  /** A page that is dropped here is never converted, but may still have its owner's tag. */
  async function endingOf(item: Item, failure: Failure): Promise<NotFetched> {
    const { url, status, headers } = item.stageResults.response;
    if (status >= 300) return failure;
    const body = (await drafts.takeBodies([item])).get(item.id);
    // A missing body means fetch again.
    if (!body) return postponed();
    const page = { body, contentEncoding: headers['content-encoding'] };
    return { ...failure, removal: removalBy(await converter.readDirective('directiveInPage', page), url) };
  }

  return {
    validatePages: (batch: BatchRef): Promise<StageTally> =>
      runStage(db, batch, async (lease) => {
        const moves: Move<StageResults>[] = [];
        for (const item of await readStageResults<Required<StageResults>>(db, batch.id, 'fetched')) {
          const { id, stageResults } = item;
          const result = validateResponse(stageResults.response, settings);
          moves.push(
            result.kind === 'valid'
              ? { id, to: 'validated', stageResults: { framePolicy: result.framePolicy } }
              : { id, to: 'dropped', stageResults: { ending: await endingOf(item, result) } },
          );
        }
        await advance(db, lease, 'fetched', moves);
        return countStages(db, batch.id);
      }),
  };
}
