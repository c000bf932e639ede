import { CancellationScope, condition, setCurrentDetails, setHandler } from '@temporalio/workflow';
import { long, quick } from './activities.ts';
import { describeShard } from './details.ts';
import { plainly } from './failures.ts';
import { shardProgressQuery, windDownSignal } from './messages.ts';
import type { BatchRef, BatchResult, ShardInput, ShardResult } from './types.ts';

// Small claims, as on a crowded platform, must not make a long history.
const MAX_CLAIMS = 100;
const CLAIM_AGAIN_MS = 3_000;

/** Claims and crawls batches, several at a time, until it has had its share or nothing is ready. */
export async function crawlShard(input: ShardInput): Promise<ShardResult> {
  const shard = new Shard(input);
  setHandler(shardProgressQuery, () => shard.result);
  setHandler(windDownSignal, () => shard.windDown());
  const scope = CancellationScope.current();
  scope.cancelRequested.catch(() => shard.windDown());

  // Cancelled or not, a shard settles what it has fetched and frees the rest.
  await CancellationScope.nonCancellable(() => shard.run());
  if (scope.consideredCancelled) await scope.cancelRequested;
  return shard.result;
}

class Shard {
  readonly result: ShardResult = { claimed: 0, tally: {} };
  readonly #input: ShardInput;
  readonly #fetches = new Set<CancellationScope>();
  readonly #errors: unknown[] = [];
  #inFlight = 0;
  #windingDown = false;

  constructor(input: ShardInput) {
    this.#input = input;
  }

  async run(): Promise<void> {
    await this.#claimBatches().catch((error) => this.#errors.push(error));
    await condition(() => this.#inFlight === 0);
    if (this.#errors.length > 0) throw plainly(this.#errors[0]);
  }

  windDown(): void {
    this.#windingDown = true;
    for (const fetch of this.#fetches) fetch.cancel();
  }

  async #crawlBatch(batch: BatchRef): Promise<BatchResult> {
    const label = (count = 0): string => `${count} of ${batch.size} in batch ${batch.id}`;
    await this.#untilWoundDown(() => long(`Fetch ${label(batch.size)}`).fetchPages(batch));
    const { validated } = await long(`Validate batch ${batch.id}`).validatePages(batch);
    const { converted } = await long(`Convert ${label(validated)}`).convertPages(batch);
    if (this.#input.isRecheck) return long(`Compare ${label(converted)}`).comparePages(batch);
    return long(`Classify ${label(converted)}`).classifyPages(batch);
  }

  async #claimBatches(): Promise<void> {
    const { crawlId, number, tuning } = this.#input;
    for (let claims = 1; claims <= MAX_CLAIMS && this.result.claimed < tuning.shardSize; claims++) {
      await condition(() => this.#inFlight < tuning.batchesInFlight);
      if (this.#windingDown || this.#errors.length > 0 || this.result.outage) return;

      // The id survives a reset, so a shard that is reset takes up its own batches again.
      const id = `${crawlId}.${number}.${claims}`;
      const size = Math.min(tuning.batchSize, tuning.shardSize - this.result.claimed);
      const batch = await quick(`Claim batch ${id}`).claimBatch({ id, crawlId, size });
      if (batch.size > 0) this.#start(batch);
      else if (this.#inFlight === 0) return;

      // A batch that is far from full took all that was ready. More will be when a fetch frees its platforms.
      if (batch.size < size / 2) {
        const [inFlight, fetching] = [this.#inFlight, this.#fetches.size];
        await condition(() => this.#inFlight < inFlight || this.#fetches.size < fetching, CLAIM_AGAIN_MS);
      }
    }
  }

  #start(batch: BatchRef): void {
    this.#inFlight++;
    this.result.claimed += batch.size;
    setCurrentDetails(describeShard(this.result));
    this.#crawlBatch(batch)
      .then(
        (result) => this.#add(result),
        (error) => {
          this.#errors.push(error);
          return quick(`Set aside batch ${batch.id}`).failBatch(batch);
        },
      )
      .catch((error) => this.#errors.push(error))
      .finally(() => this.#inFlight--);
  }

  #add({ tally, outage }: BatchResult): void {
    for (const [name, count] of Object.entries(tally)) this.result.tally[name] = (this.result.tally[name] ?? 0) + count;
    this.result.outage ??= outage;
    setCurrentDetails(describeShard(this.result));
  }

  /** However an interrupted fetch ends, the rows say how far it got. */
  async #untilWoundDown(fetch: () => Promise<unknown>): Promise<void> {
    if (this.#windingDown) return;
    const scope = new CancellationScope();
    this.#fetches.add(scope);
    try {
      await scope.run(fetch);
    } catch (error) {
      if (!this.#windingDown) throw error;
    } finally {
      this.#fetches.delete(scope);
    }
  }
}
