import { ActivityCancellationType, type ActivityOptions, proxyActivities } from '@temporalio/workflow';
import type { LongActivities, QuickActivities } from '../../activities/index.ts';

// Attempts are unlimited, so that a crawl outlasts any outage. The worker gives up on faults that will not pass.
const retry: ActivityOptions['retry'] = { initialInterval: '1s', maximumInterval: '5s' };

/** Activities that heartbeat. Only a timeout reveals a dead worker, so this one sets how soon work resumes. */
export const long = (summary: string, allowEagerDispatch = false): LongActivities =>
  proxyActivities<LongActivities>({
    summary,
    allowEagerDispatch,
    retry,
    heartbeatTimeout: '10s',
    startToCloseTimeout: '6h',
    cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
  });

/** The same, but on the workflow's own worker if that has room, so that one stage finds what the last one made. */
export const nearby = (summary: string): LongActivities => long(summary, true);

/** Activities of a few SQL statements. */
export const quick = (summary: string): QuickActivities =>
  proxyActivities<QuickActivities>({
    summary,
    retry,
    startToCloseTimeout: '12s',
    cancellationType: ActivityCancellationType.TRY_CANCEL,
  });
