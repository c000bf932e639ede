import type { Db } from '../../db/database.ts';
import { saveFramePolicy, siteUrl } from '../../db/feed/rechecks.ts';
import type { Fetcher } from '../fetch/fetcher.ts';
import { readFramePolicy } from './frame-policy.ts';

export interface RecheckActivities {
  /** Fetches a stored site and stores who may frame it now. One that does not answer is left as it was. */
  refreshFramePolicy(siteId: number): Promise<void>;
}

export const createRecheckActivities = (db: Db, fetcher: Fetcher): RecheckActivities => ({
  async refreshFramePolicy(siteId) {
    const url = await siteUrl(db, siteId);
    const result = url === undefined ? undefined : await fetcher.fetch(url, { exact: true });
    // A 403 is a wall put up for crawlers, whose headers say nothing of the site behind it.
    if (result?.kind !== 'fetched' || result.response.status === 403) return;
    await saveFramePolicy(db, siteId, readFramePolicy(result.response.url, result.response.headers));
  },
});
