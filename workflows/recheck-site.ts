import { proxyActivities } from '@temporalio/workflow';
import type { RecheckActivities } from '../activities/validate/recheck.ts';

const { refreshFramePolicy } = proxyActivities<RecheckActivities>({
  startToCloseTimeout: '5 minutes',
  retry: { maximumAttempts: 3 },
});

/** A reader's browser could not frame a site. Nothing is delisted on a client's word, so the crawler looks for itself. */
export async function recheckSite(siteId: number): Promise<void> {
  await refreshFramePolicy(siteId);
}
