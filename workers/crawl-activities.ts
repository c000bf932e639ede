import { createClassifyActivities } from '../activities/classify/activities.ts';
import { createConvertActivities } from '../activities/convert/activities.ts';
import { Converter } from '../activities/convert/converter.ts';
import { Drafts } from '../activities/convert/drafts.ts';
import { createCrawlActivities } from '../activities/crawl/activities.ts';
import { createCanaries } from '../activities/doubt/canaries.ts';
import { createDoubts } from '../activities/doubt/doubts.ts';
import { createEmbedActivities } from '../activities/embed/activities.ts';
import { createFeedActivities } from '../activities/feeds/activities.ts';
import { createFetchActivities } from '../activities/fetch/activities.ts';
import { watchExclusions } from '../activities/fetch/exclusions.ts';
import { Fetcher } from '../activities/fetch/fetcher.ts';
import type { LongActivities, QuickActivities } from '../activities/index.ts';
import { createOwnerActivities } from '../activities/owners/activities.ts';
import { createPruneActivities } from '../activities/prune/activities.ts';
import { createQualityActivities } from '../activities/quality/activities.ts';
import { createRecheckActivities } from '../activities/recheck/activities.ts';
import { createReclassifyActivities } from '../activities/reclassify/activities.ts';
import { createSourceActivities } from '../activities/sources/activities.ts';
import { createValidateActivities } from '../activities/validate/activities.ts';
import type { Db } from '../db/connection/database.ts';
import type { WorkerSettings } from './settings/worker.ts';

/** Everything on the `crawl` queue. They share one fetcher, so that its limits apply to them all together. */
export function createCrawlQueueActivities(
  cleanup: AsyncDisposableStack,
  db: Db,
  settings: WorkerSettings,
  ownQueue: string,
): LongActivities & QuickActivities {
  const fetcher = cleanup.adopt(new Fetcher(settings.fetch, watchExclusions(db)), (it) => it.close());
  const converter = cleanup.adopt(new Converter(), (it) => it.close());
  const drafts = new Drafts(db, converter);
  const canaries = createCanaries(db, fetcher, converter);
  const doubts = createDoubts(db, canaries, settings.retryDelaysMs);
  return {
    ...createCrawlActivities(db),
    ...createSourceActivities(db, settings.sources, { fetcher, converter, doubts, rules: settings.classify.rules }),
    ...createFetchActivities(db, fetcher, { bodies: drafts.bodies, queue: ownQueue }, settings),
    ...createValidateActivities(db, converter, drafts, settings.validate),
    ...createConvertActivities(db, drafts),
    ...createClassifyActivities(db, doubts, drafts, { fetcher, converter }, settings),
    ...createRecheckActivities(db, doubts, drafts, settings),
    ...createReclassifyActivities(db, settings.classify),
    ...createFeedActivities(db, { fetcher, converter }, canaries),
    ...createQualityActivities(db),
    ...createOwnerActivities(db, fetcher, converter),
    ...createPruneActivities(db),
    ...createEmbedActivities(db, settings.embed),
  };
}
