import { ActivityCancellationType, type ActivityOptions, proxyActivities } from '@temporalio/workflow';
import type { LongActivities, QuickActivities } from '../../activities/index.ts';

// Attempts are unlimited, so that a crawl outlasts any outage. The worker gives up on faults that will not pass.
const retry: ActivityOptions['retry'] = { initialInterval: '1s', maximumInterval: '5s' };

/** Only a timeout reveals a dead worker, so the heartbeat's sets how soon work resumes. */
export const longOptions = (summary: string): ActivityOptions => ({
  summary,
  retry,
  heartbeatTimeout: '10s',
  startToCloseTimeout: '6h',
  cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
});

/** Activities that heartbeat. */
export const long = (summary: string): LongActivities => proxyActivities<LongActivities>(longOptions(summary));

/** Activities of a few SQL statements. */
export const quick = (summary: string): QuickActivities =>
  proxyActivities<QuickActivities>({
    summary,
    retry,
    startToCloseTimeout: '12s',
    cancellationType: ActivityCancellationType.TRY_CANCEL,
  });
