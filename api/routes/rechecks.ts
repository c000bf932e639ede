import { claimRecheck } from '../../db/feed/rechecks.ts';
import type { recheckSite } from '../../workflows/index.ts';
import { CRAWL_QUEUE } from '../../workflows/messages.ts';
import type { ApiParts } from '../app.ts';
import type { Catalogue } from '../catalogue.ts';
import { type Route, route } from '../http/route.ts';
import { limitRate } from '../http/security.ts';
import { siteParams } from '../inputs.ts';

const RECHECKS_PER_HOUR = 120;

export const recheckRoute = (catalogue: Catalogue, { db, temporal, settings, log }: ApiParts): Route =>
  route({
    method: 'post',
    path: '/sites/:id/recheck',
    summary: 'Ask the crawler, if there is one, to see whether a site still allows framing',
    guard: limitRate(settings.requestsPerMinute && RECHECKS_PER_HOUR, 'rechecks', 'hour'),
    params: siteParams,
    async handle({ params, visitor }) {
      const { id } = await catalogue.site(params.id, visitor);
      if (!temporal || !(await claimRecheck(db, id))) return;
      // The reader has moved on, and does not wait for this.
      temporal.workflow
        .start<typeof recheckSite>('recheckSite', { workflowId: `recheck-${id}`, taskQueue: CRAWL_QUEUE, args: [id] })
        .catch((error) => log.warn({ err: error }, 'A recheck could not be started'));
    },
  });
