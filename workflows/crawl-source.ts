import {
  CancellationScope,
  condition,
  continueAsNew,
  setCurrentDetails,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import { long, quick } from './activities.ts';
import { type CrawlState, initialState, keepsFailing, progressOf, runningShards } from './crawl-state.ts';
import { describeCrawl } from './details.ts';
import { plainly } from './failures.ts';
import { Job } from './job.ts';
import { pauseSignal, progressQuery, resumeSignal, retryFailedSignal } from './messages.ts';
import { ShardWindow } from './shard-window.ts';
import type { Crawl, CrawlInput, CrawlResult } from './types.ts';

// Each look at the queue adds about a dozen events to the history, so they thin out while nothing changes.
const LOOK_MS = { first: 250, whileBusy: 4_000, whileIdle: 10_000, longest: 60_000 };

/** Harvests one source, and crawls what it gives, until every candidate has a result. Only it passes `carried`. */
export async function crawlSource(input: CrawlInput, carried?: CrawlState): Promise<CrawlResult> {
  const state = carried ?? initialState();
  setHandler(progressQuery, () => progressOf(state));
  try {
    state.crawl ??= await quick('Check the input').openCrawl(input);
    if (await new CrawlRun(state.crawl, state).run())
      return { ...progressOf(state), state: 'done', message: undefined };
  } catch (error) {
    throw plainly(error);
  }
  return continueAsNew<typeof crawlSource>(input, state);
}

class CrawlRun {
  readonly #crawl: Crawl;
  readonly #state: CrawlState;
  readonly #shards: ShardWindow;
  readonly #harvest = new Job(() => this.#wake());
  #woken = false;
  #quietLooks = 0;

  constructor(crawl: Crawl, state: CrawlState) {
    this.#crawl = crawl;
    this.#state = state;
    this.#shards = new ShardWindow(crawl, state, () => this.#wake());
    setHandler(pauseSignal, () => this.#setPaused(true));
    setHandler(resumeSignal, () => this.#setPaused(false));
    setHandler(retryFailedSignal, () => {
      state.retryRequested = true;
      this.#wake();
    });
  }

  /** Returns whether the crawl is finished. If not, its history is long enough, and it should continue as new. */
  async run(): Promise<boolean> {
    const state = this.#state;
    try {
      for (;;) {
        this.#woken = false;
        this.#harvest.throwIfFailed();
        if (state.retryRequested) await this.#retryFailed();
        if (!state.harvest.done) this.#harvest.ensureRunning(() => this.#loadList());

        // Read before the survey, which might otherwise miss the last of the harvest.
        const harvested = state.harvest.done;
        await this.#survey();
        if (harvested && state.survey.counts.pending === 0) return true;
        if (!this.#harvest.isRunning && (this.#shards.isSpent || workflowInfo().continueAsNewSuggested)) return false;

        if (!state.paused) this.#shards.fill();
        this.#showDetails();
        await this.#rest();
      }
    } finally {
      await CancellationScope.nonCancellable(() => Promise.all([this.#shards.drain(), this.#harvest.ended()]));
      this.#showDetails();
    }
  }

  async #loadList(): Promise<void> {
    this.#state.harvest = await long(`Load ${this.#crawl.label}`).loadList(this.#crawl);
    const { upload } = this.#crawl;
    if (upload) await quick('Delete the uploaded list').deleteUpload(upload.id);
  }

  async #survey(): Promise<void> {
    const state = this.#state;
    const pendingBefore = state.survey.counts.pending;
    const wasProbing = runningShards(state) > 0;
    state.survey = await quick('Count candidates').surveyCrawl(this.#crawl);
    if (wasProbing && state.survey.counts.pending < pendingBefore) state.outage = undefined;
    // A failed shard that was reset has put itself right.
    if (state.survey.failed === 0 && state.shards.failedInARow === 0) state.failures = [];
  }

  async #retryFailed(): Promise<void> {
    const state = this.#state;
    state.retryRequested = false;
    state.survey.failed = 0;
    state.shards.failedInARow = 0;
    await quick('Release failed batches').releaseFailedBatches(this.#crawl.id);
  }

  /** Sleeps on a durable timer until something happens, or there may be more to claim. */
  async #rest(): Promise<void> {
    const state = this.#state;
    const isBusy = runningShards(state) > 0 || this.#harvest.isRunning;
    if (!isBusy && (state.paused || keepsFailing(state))) return condition(() => this.#woken);

    const backoffMs = Math.min(LOOK_MS.first * 2 ** this.#quietLooks++, isBusy ? LOOK_MS.whileBusy : LOOK_MS.whileIdle);
    const dueMs = isBusy ? null : state.survey.nextDueMs;
    await condition(() => this.#woken, Math.min(Math.max(dueMs ?? backoffMs, LOOK_MS.first), LOOK_MS.longest));
  }

  #setPaused(paused: boolean): void {
    this.#state.paused = paused;
    if (paused) this.#shards.windDown();
    this.#showDetails();
    this.#wake();
  }

  #wake(): void {
    this.#woken = true;
    this.#quietLooks = 0;
  }

  #showDetails(): void {
    setCurrentDetails(describeCrawl(this.#crawl.label, progressOf(this.#state)));
  }
}
