import { ActivityFailure, proxyActivities, TimeoutFailure } from '@temporalio/workflow';
import type { LongActivities } from '../../activities/index.ts';
import { long, longOptions } from './activities.ts';

type Stage<Result> = (activities: LongActivities) => Promise<Result>;

// About half a minute, which outlasts a restart of Postgres.
const MAX_ATTEMPTS = 8;

/** Runs a batch's stages on the worker that has its pages in memory, and on any other once that one has let it down. */
export class Nearby {
  #queue: string | undefined;

  /** `queue` is the task queue that only that worker serves. */
  constructor(queue: string | undefined) {
    this.#queue = queue;
  }

  // Not async: a later turn of the microtask queue would reorder commands, and histories with no queue would not replay.
  run<Result>(summary: string, stage: Stage<Result>): Promise<Result> {
    return this.#queue ? this.#runOn(this.#queue, summary, stage) : stage(long(summary));
  }

  async #runOn<Result>(taskQueue: string, summary: string, stage: Stage<Result>): Promise<Result> {
    const options = longOptions(summary);
    const retry = {
      ...options.retry,
      maximumAttempts: MAX_ATTEMPTS,
      nonRetryableErrorTypes: ['TemporalTimeout:Heartbeat'],
    };
    try {
      return await stage(proxyActivities({ ...options, retry, taskQueue, scheduleToStartTimeout: '3s' }));
    } catch (error) {
      const isWorkersFault =
        error instanceof ActivityFailure &&
        (error.cause instanceof TimeoutFailure || error.retryState === 'MAXIMUM_ATTEMPTS_REACHED');
      if (!isWorkersFault) throw error;
      this.#queue = undefined;
      return stage(long(summary));
    }
  }
}
