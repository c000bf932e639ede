import { ApplicationFailure, CancelledFailure } from '@temporalio/activity';
import type { ActivityInterceptorsFactory } from '@temporalio/worker';
import { SupersededError } from '../db/batches.ts';
import { isDatabaseUnavailable } from '../db/database.ts';

const ATTEMPTS = 3;

/** Outages are waited out for as long as they last. Any other fault gets a few attempts, and then fails its shard. */
export const giveUpOnLastingFaults: ActivityInterceptorsFactory = (context) => ({
  inbound: {
    async execute(input, next) {
      try {
        return await next(input);
      } catch (error) {
        if (error instanceof ApplicationFailure || error instanceof CancelledFailure) throw error;
        // Threads and connections close under an activity when its worker stops.
        const willPass =
          isDatabaseUnavailable(error) || error instanceof SupersededError || context.cancellationSignal.aborted;
        throw ApplicationFailure.fromError(error, { nonRetryable: !willPass && context.info.attempt >= ATTEMPTS });
      }
    },
  },
});
