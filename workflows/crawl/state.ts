import type { Crawl, Ending, Progress, ShardFailure, Survey } from '../types/crawl.ts';
import type { Harvest } from '../types/harvest.ts';

/** Everything that a crawl carries when it continues as new. */
export interface CrawlState {
  crawl?: Crawl;
  harvest: Harvest;
  survey: Survey;
  paused: boolean;
  retryRequested: boolean;
  outage?: string;
  /** What the operator must put right before sending `resume`. */
  stall?: string;
  isOverBudget?: boolean;
  ending?: Ending;
  shards: { started: number; completed: number; failed: number; failedInARow: number };
  failures: ShardFailure[];
}

// So many failures in a row are the crawler's own fault, and more shards would only fail on the rest of the list.
const FAILURES_TO_STALL = 5;
const LOADED_SOURCES = ['file', 'recheck', 'retry'];
// A stall that 0.1.0 recorded ends with a command to run. Each place now says for itself how to go on.
const OLD_ADVICE = /(, then run|\. Raise it with) homescroll resume[^.]*\.$/;

export const initialState = (): CrawlState => ({
  harvest: { done: false, found: 0, badRows: 0, badRowSamples: [] },
  survey: {
    counts: { candidates: 0, accepted: 0, rejected: {}, known: 0, pending: 0, judging: 0 },
    workers: 1,
    ready: 0,
    failed: 0,
    nextDueMs: null,
  },
  paused: false,
  retryRequested: false,
  shards: { started: 0, completed: 0, failed: 0, failedInARow: 0 },
  failures: [],
});

export const runningShards = ({ shards }: CrawlState): number => shards.started - shards.completed - shards.failed;

export const keepsFailing = ({ shards }: CrawlState): boolean => shards.failedInARow >= FAILURES_TO_STALL;

export function progressOf(state: CrawlState): Progress {
  const { crawl, harvest, survey, shards, failures } = state;
  return {
    ...survey.counts,
    ...conditionOf(state),
    crawlId: crawl?.id,
    source: crawl?.source,
    limit: crawl?.limit,
    llmBudget: crawl?.llmBudget,
    isOverBudget: state.isOverBudget,
    harvest,
    shards: { running: runningShards(state), completed: shards.completed, failed: shards.failed },
    failures,
  };
}

function conditionOf(state: CrawlState): Pick<Progress, 'state' | 'message' | 'retryAt'> {
  const { counts, countedAt, failed, nextDueMs, waitingFor } = state.survey;
  if (state.ending) return state.ending;
  if (state.paused) return { state: 'paused' };
  if (state.stall) return { state: 'stalled', message: state.stall.replace(OLD_ADVICE, '.') };
  if (state.outage) return { state: 'waiting', message: state.outage };
  if (runningShards(state) > 0 || state.retryRequested) return { state: 'crawling' };

  if (keepsFailing(state) || (failed > 0 && failed >= counts.pending && state.harvest.done)) {
    const cause = state.failures.at(-1)?.cause ?? 'see the failed shards';
    return { state: 'stalled', message: `Shards have failed (${cause}). Put that right.` };
  }
  if (state.harvest.wait) return { state: 'waiting', message: state.harvest.wait.message };
  if (waitingFor && counts.pending > counts.judging) return { state: 'waiting', message: waitingFor };
  if (nextDueMs !== null && counts.judging === 0 && state.harvest.done) {
    const retryAt = countedAt && new Date(Date.parse(countedAt) + nextDueMs).toISOString();
    return { state: 'waiting', message: 'Sites that failed for a temporary reason will be tried again.', retryAt };
  }
  // A community is harvested for as long as it is crawled, but a list's candidates come first.
  const isLoading = !state.crawl || (LOADED_SOURCES.includes(state.crawl.source) && !state.harvest.done);
  return { state: isLoading ? 'loading' : 'crawling' };
}
