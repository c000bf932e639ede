import { Context } from '@temporalio/activity';
import type { Db } from '../../db/connection/database.ts';
import type { BatchItem } from '../../db/queue/batch-items.ts';
import type { Lease } from '../../db/queue/batches.ts';
import { saveNeighbours, splitBatch } from '../../db/queue/parts.ts';
import type { FetchedBatch, FetchProgress } from '../../workflows/types/crawl.ts';
import { type Observation, observationOf } from '../doubt/observation.ts';
import type { StageResults } from '../stage-results.ts';

// Each part costs three activities, so results are collected for this long before a split.
const COLLECT_MS = 3_000;

/** Splits a batch's finished items off as parts, which go through the later stages while slow sites are awaited. */
export class BatchSplitter {
  /** The sizes of the parts so far, those of earlier attempts included. */
  parts: number[];
  readonly #db: Db;
  readonly #lease: Lease;
  readonly #items: BatchItem<StageResults>[];
  readonly #queue: string;
  readonly #saved = new Set<number>();
  readonly #passedOn = new Set<number>();
  #dueAt: number | undefined;
  #partsSignalled = 0;
  #hasAnswer = false;

  /** The fetch goes on updating the stage results of `items`, which show how far each visit has got. */
  constructor(db: Db, lease: Lease, items: BatchItem<StageResults>[], { parts, queue }: Required<FetchedBatch>) {
    this.#db = db;
    this.#lease = lease;
    this.#items = items;
    this.#queue = queue;
    this.parts = parts;
  }

  /** Records the items that have been saved. */
  add(saved: { id: number; stageResults?: StageResults }[]): void {
    for (const { id, stageResults } of saved) {
      this.#saved.add(id);
      // No split until some site answers: the fault may be ours, which is best judged from all the failures together.
      this.#hasAnswer ||=
        stageResults?.contact?.sentAt !== undefined &&
        (!stageResults.ending || stageResults.ending.kind === 'rejected');
    }
    if (this.#hasAnswer && this.#saved.size > 0) this.#dueAt ??= performance.now() + COLLECT_MS;
  }

  async splitIfDue(): Promise<void> {
    if (this.#dueAt !== undefined && performance.now() >= this.#dueAt) {
      this.parts = await splitBatch(this.#db, this.#lease, this.#observationsExcept(this.#saved));
      for (const id of this.#saved) this.#passedOn.add(id);
      this.#saved.clear();
      this.#dueAt = undefined;
    }
    if (this.#partsSignalled < this.parts.length) this.#signalShard();
  }

  /** The items that were not split off go on as the batch itself. */
  async end(): Promise<void> {
    if (this.#passedOn.size > 0) await saveNeighbours(this.#db, this.#lease, this.#observationsExcept(this.#saved));
  }

  #observationsExcept(ids: Set<number>): Observation[] {
    return this.#items.flatMap((item) =>
      ids.has(item.id) || !item.stageResults.contact?.lookedUpAt ? [] : observationOf(item),
    );
  }

  /** Not awaited, so the fetch survives Temporal being down. Each signal lists every part, in case one was lost. */
  #signalShard(): void {
    const { client, info } = Context.current();
    const { workflowId = '', runId } = info.workflowExecution ?? {};
    const left = this.#items.length - this.#passedOn.size;
    const progress: FetchProgress = { id: this.#lease.batchId, parts: this.parts, left, queue: this.#queue };
    this.#partsSignalled = this.parts.length;
    client.workflow
      .getHandle(workflowId, runId)
      .signal('fetchProgress', progress)
      .catch(() => {
        this.#partsSignalled = 0;
      });
  }
}
