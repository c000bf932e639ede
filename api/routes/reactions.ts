import { z } from 'zod';
import { leaders } from '../../db/feed/listings.ts';
import { castVote, forgetViews, recordView } from '../../db/feed/reactions.ts';
import { reportSite } from '../../db/feed/reports.ts';
import type { ApiParts } from '../app.ts';
import type { Catalogue } from '../catalogue.ts';
import { noSuchSite } from '../http/errors.ts';
import { type Route, route } from '../http/route.ts';
import { filters, jsonBody, paging, siteId } from '../inputs.ts';
import * as replies from '../replies.ts';
import type { ReportReason } from '../types.ts';
import { bringRecheckForward } from './rechecks.ts';

const REPORT_REASONS: ReportReason[] = ['broken', 'not-personal', 'spam', 'adult'];

export const reactionRoutes = (catalogue: Catalogue, parts: ApiParts): Route[] => [
  route({
    method: 'post',
    path: '/votes',
    summary: "Set or take back the visitor's vote on a site",
    body: jsonBody({ siteId, value: replies.vote }),
    reply: replies.voteResult,
    async handle({ body: { siteId, value }, visitor }) {
      const score = await castVote(catalogue.db, visitor, siteId, value);
      if (score === undefined) throw noSuchSite(siteId);
      return { siteId, score, vote: value };
    },
  }),
  route({
    method: 'get',
    path: '/leaderboard',
    summary: 'The sites with the highest scores',
    query: z.object({ ...paging, ...filters }),
    reply: replies.sitePage,
    handle: ({ query, visitor }) =>
      catalogue.page(query, visitor, (slice) => leaders(catalogue.db, catalogue.scope(query), slice)),
  }),
  route({
    method: 'post',
    path: '/views',
    summary: 'Count a view, and keep the site from coming again',
    body: jsonBody({ siteId }),
    async handle({ body, visitor }) {
      if (!(await recordView(catalogue.db, visitor, body.siteId))) throw noSuchSite(body.siteId);
    },
  }),
  route({
    method: 'delete',
    path: '/views',
    summary: 'Forget which sites the visitor has seen',
    handle: ({ visitor }) => forgetViews(catalogue.db, visitor),
  }),
  route({
    method: 'post',
    path: '/reports',
    summary: "Report a site to the operator, and drop it from the visitor's feed",
    body: jsonBody({ siteId, reason: z.enum(REPORT_REASONS, `must be one of ${REPORT_REASONS.join(', ')}`) }),
    async handle({ body, visitor }) {
      if (!(await reportSite(catalogue.db, visitor, body.siteId, body.reason))) throw noSuchSite(body.siteId);
      if (body.reason === 'broken') await bringRecheckForward(parts, body.siteId);
    },
  }),
];
