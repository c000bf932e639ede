import { CancellationScope, condition, setCurrentDetails, setHandler } from '@temporalio/workflow';
import { long, quick } from './support/activities.ts';
import { describeShard } from './support/details.ts';
import { reportingEnd } from './support/ending.ts';
import { withRootCause } from './support/failures.ts';
import { fetchProgressSignal, shardProgressQuery, windDownSignal } from './support/messages.ts';
import { Nearby } from './support/nearby.ts';
import type {
  BatchRef,
  BatchResult,
  Ending,
  FetchedBatch,
  FetchProgress,
  ShardInput,
  ShardResult,
} from './types/crawl.ts';

// Small claims, as on a crowded platform, must not make a long history.
const MAX_BATCHES = 100;
const CLAIM_AGAIN_MS = 3_000;

/** Claims and crawls batches, several at a time, until it has claimed `shardSize` candidates or none is due. */
export async function crawlShard(input: ShardInput): Promise<ShardResult> {
  const shard = new Shard(input);
  setHandler(shardProgressQuery, () => shard.result);
  setHandler(windDownSignal, () => shard.windDown());
  setHandler(fetchProgressSignal, (progress) => shard.takeParts(progress));
  const scope = CancellationScope.current();
  scope.cancelRequested.catch(() => shard.windDown());

  return reportingEnd(
    (ending) => shard.report(ending),
    async () => {
      // Cancelled or not, a shard settles what it has fetched and frees the rest.
      await CancellationScope.nonCancellable(() => shard.run());
      if (scope.consideredCancelled) await scope.cancelRequested;
      return shard.result;
    },
  );
}

class Shard {
  readonly result: ShardResult = { claimed: 0, tally: {} };
  readonly #input: ShardInput;
  readonly #fetches = new Set<CancellationScope>();
  readonly #errors: unknown[] = [];
  /** By id: each one's share of a full batch, and how many parts have been split off it. */
  readonly #inFlight = new Map<string, { weight: number; parts: number }>();
  #parts = 0;
  #windingDown = false;
  #ending?: Ending;

  constructor(input: ShardInput) {
    this.#input = input;
  }

  async run(): Promise<void> {
    await this.#claimBatches().catch((error) => this.#errors.push(error));
    await condition(() => this.#inFlight.size === 0);
    if (this.#errors.length > 0) throw withRootCause(this.#errors[0]);
  }

  report(ending = this.#ending): void {
    this.#ending = ending;
    setCurrentDetails(describeShard(this.result, ending));
  }

  windDown(): void {
    this.#windingDown = true;
    for (const fetch of this.#fetches) fetch.cancel();
  }

  /** Starts the later stages for items that a fetch has finished, so that its few slow sites delay no other batch. */
  takeParts({ id, parts = [], left, queue }: FetchProgress): void {
    const batch = this.#inFlight.get(id);
    if (!batch || parts.length <= batch.parts) return;
    const { batchSize } = this.#input.tuning;
    batch.weight = left / batchSize;
    for (const size of parts.slice(batch.parts)) {
      const part = { id: `${id}.${++batch.parts}`, size };
      this.#parts++;
      this.#start(part, size / batchSize, () => this.#laterStages(part, queue));
    }
  }

  async #crawlBatch(batch: BatchRef): Promise<BatchResult> {
    const fetched = await this.#untilWoundDown(() =>
      long(`Fetch ${batch.size} of ${batch.size} in batch ${batch.id}`).fetchPages(batch),
    );
    const { parts = [], queue } = fetched ?? {};
    this.takeParts({ id: batch.id, parts, queue, left: parts.reduce((left, size) => left - size, batch.size) });
    return this.#laterStages(batch, queue);
  }

  async #laterStages(batch: BatchRef, queue?: string): Promise<BatchResult> {
    const nearby = new Nearby(queue);
    const label = (count = 0): string => `${count} of ${batch.size} in batch ${batch.id}`;
    const { validated } = await nearby.run(`Validate batch ${batch.id}`, (it) => it.validatePages(batch));
    const { converted } = await nearby.run(`Convert ${label(validated)}`, (it) => it.convertPages(batch));
    if (this.#input.isRecheck) return nearby.run(`Compare ${label(converted)}`, (it) => it.comparePages(batch));
    return nearby.run(`Classify ${label(converted)}`, (it) => it.classifyPages(batch));
  }

  async #claimBatches(): Promise<void> {
    const { crawlId, number, tuning } = this.#input;
    for (let claims = 1; claims + this.#parts <= MAX_BATCHES && this.result.claimed < tuning.shardSize; claims++) {
      await condition(() => this.#load < tuning.batchesInFlight);
      if (this.#windingDown || this.#errors.length > 0 || this.result.outage) return;

      // The id survives a reset, so a shard that is reset takes up its own batches again.
      const id = `${crawlId}.${number}.${claims}`;
      const size = Math.min(tuning.batchSize, tuning.shardSize - this.result.claimed);
      const batch = await quick(`Claim batch ${id}`).claimBatch({ id, crawlId, size });
      if (batch.size > 0) {
        this.result.claimed += batch.size;
        this.report();
        this.#start(batch, 1, () => this.#crawlBatch(batch));
      } else if (this.#inFlight.size === 0) return;

      // A batch that is far from full took all that was ready. More will be as its platforms finish their items.
      if (batch.size < size / 2) {
        const [inFlight, fetching] = [this.#inFlight.size, this.#fetches.size];
        await condition(() => this.#inFlight.size < inFlight || this.#fetches.size < fetching, CLAIM_AGAIN_MS);
      }
    }
  }

  /** In batches. */
  get #load(): number {
    return Math.round([...this.#inFlight.values()].reduce((sum, { weight }) => sum + weight, 0));
  }

  #start(batch: BatchRef, weight: number, stages: () => Promise<BatchResult>): void {
    this.#inFlight.set(batch.id, { weight, parts: 0 });
    // A signal's handler runs in the scope that a cancellation reaches.
    void CancellationScope.nonCancellable(() => this.#settle(batch, stages));
  }

  #settle(batch: BatchRef, stages: () => Promise<BatchResult>): Promise<unknown> {
    return stages()
      .then(
        (result) => this.#add(result),
        (error) => {
          this.#errors.push(error);
          return quick(`Set aside batch ${batch.id}`).failBatch(batch);
        },
      )
      .catch((error) => this.#errors.push(error))
      .finally(() => this.#inFlight.delete(batch.id));
  }

  #add({ tally, outage }: BatchResult): void {
    for (const [name, count] of Object.entries(tally)) this.result.tally[name] = (this.result.tally[name] ?? 0) + count;
    this.result.outage ??= outage;
    this.report();
  }

  /** The error of an interrupted fetch is ignored, since its progress is in the database. */
  async #untilWoundDown(fetch: () => Promise<FetchedBatch>): Promise<FetchedBatch | undefined> {
    if (this.#windingDown) return undefined;
    const scope = new CancellationScope();
    this.#fetches.add(scope);
    try {
      return await scope.run(fetch);
    } catch (error) {
      if (!this.#windingDown) throw error;
      return undefined;
    } finally {
      this.#fetches.delete(scope);
    }
  }
}
