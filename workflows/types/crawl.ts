import type { Harvest, SourceInput } from './harvest.ts';
import type { LlmUsage } from './judging.ts';

/** What a person gives `crawlSource`. The `openCrawl` activity checks it. */
export interface CrawlInput extends SourceInput {
  /** The most dollars that this crawl may spend on the LLM. */
  llmBudget?: number;
  /** Nobody is there to raise the budget, which is 0 unless given. Past it, the crawl goes on without the LLM. */
  unattended?: boolean;
  /** For `reclassify`: sure verdicts too, and not only doubtful ones. */
  all?: boolean;
  tuning?: Partial<Tuning>;
}

interface Tuning {
  batchSize: number;
  batchesInFlight: number;
  shardSize: number;
  shardsInFlight: number;
  /** Shards that one run starts before it continues as new. */
  shardsPerRun: number;
}

/** A checked input. It is in history, so an open crawl keeps the defaults that it started with. */
export interface Crawl extends CrawlInput {
  id: number;
  label: string;
  tuning: Tuning;
}

export interface Counts {
  /** Distinct URLs. Once the crawl is done, this is `accepted` plus everything in `rejected`. */
  candidates: number;
  accepted: number;
  rejected: Record<string, number>;
  /** Candidates that already had a result, and were not fetched again. */
  known: number;
  /** Candidates with no result yet. */
  pending: number;
  /** Those of `pending` that wait for the LLM. */
  judging: number;
  /** Absent until the LLM has been called. */
  llm?: LlmUsage;
  /** Of a reclassification: sites newly accepted and rejected, and pages that it ended without judging. */
  changes?: { added: number; removed: number; unjudged: number };
}

/** `waiting` is for room in the LLM's queue. After `done`, only that queue has pages left. */
export type ReclassifyState = 'working' | 'waiting' | 'done';

export interface QueueSurvey {
  /** Candidates that could be claimed now, counted no further than would fill every shard. */
  ready: number;
  /** A platform is running out of items to fetch, although it has more parked. */
  isStarving?: boolean;
  /** Candidates in failed batches. */
  failed: number;
  /** Time until the next deferred candidate is due, when there is nothing else to do. */
  nextDueMs: number | null;
}

/** What a crawl's workflow learns each time that it polls the database. */
export interface Survey extends QueueSurvey {
  counts: Counts;
  /** An ISO time. Absent before the first poll, and in the histories of 0.1.0. */
  countedAt?: string;
  /** Those that serve the crawl queue; at least one. */
  workers: number;
  /** An outage for which some candidates are delayed. */
  waitingFor?: string;
}

export interface ShardFailure {
  workflowId: string;
  cause: string;
}

/** How a workflow is ending, as far as its own code can know. It never learns that it was terminated or reset. */
export interface Ending {
  state: 'cancelling' | 'cancelled' | 'failed' | 'done';
  message?: string;
}

export interface Progress extends Counts {
  /** `waiting` ends by itself. `stalled` needs the operator. */
  state: 'loading' | 'crawling' | 'paused' | 'waiting' | 'stalled' | Ending['state'];
  /** Why the crawl is waiting, stalled or failed. How to resume it depends on where this is shown, and is left out. */
  message?: string;
  /** An ISO time. Every pending candidate waits for another try, and the first is due then. */
  retryAt?: string;
  /** The most that the whole crawl may spend, in dollars. */
  llmBudget?: number;
  /** It will not get far without a larger budget. */
  isOverBudget?: boolean;
  /** Absent until the input has been checked. */
  crawlId?: number;
  source?: string;
  limit?: number;
  harvest: Harvest;
  shards: { running: number; completed: number; failed: number };
  /** The latest failures that have not been put right. */
  failures: ShardFailure[];
}

export type CrawlResult = Progress;

export interface ShardInput {
  crawlId: number;
  number: number;
  tuning: Tuning;
  /** Its candidates are stored sites, to be compared with what they were. */
  isRecheck?: boolean;
}

export interface BatchRef {
  id: string;
  size: number;
}

export interface FetchedBatch {
  /** The sizes of the batches that were split off on the way, so that their items need not wait for slow sites. */
  parts?: number[];
  /** The task queue of the worker that fetched it, and so has its bodies in memory. */
  queue?: string;
}

export interface FetchProgress extends FetchedBatch {
  id: string;
  /** Items that the batch still has. */
  left: number;
}

/** The last stage that a batch item has passed. A `dropped` item skips the remaining ones. */
export type LastStage = 'claimed' | 'fetched' | 'validated' | 'converted' | 'dropped';

export type StageTally = Partial<Record<LastStage, number>>;

/** Counts of candidates that are `accepted`, `pending` again or `judging`, and of rejected ones by reason. */
export type Tally = Record<string, number>;

export interface BatchResult {
  tally: Tally;
  /** Set if the worker found its own network or resolver down. */
  outage?: string;
}

export interface ShardResult extends BatchResult {
  claimed: number;
}
