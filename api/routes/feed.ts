import { z } from 'zod';
import { isCrawlUnderWay } from '../../db/feed/crawl-activity.ts';
import { countFacets } from '../../db/feed/listings.ts';
import { anyInScope, highestSiteId } from '../../db/feed/sampling.ts';
import { type Scope, UNKNOWN_LANGUAGE } from '../../db/feed/scope.ts';
import type { Catalogue } from '../catalogue.ts';
import { sitesLikeLiked } from '../for-you.ts';
import { type Route, route } from '../http/route.ts';
import { filters, flag, languages, listOf, MAX_EXCLUDED, siteId, siteParams, wholeNumber } from '../inputs.ts';
import * as replies from '../replies.ts';
import { poolOf, sampleSites, shuffled } from '../sampler.ts';
import type { EmptyReason, Facet, Facets, FeedSite, RandomPage, RandomQuery } from '../types.ts';

const STEERED_SHARE = 1 / 3;
const FACET_SAMPLE = 30_000;
const MAX_FACET_VALUES = 100;

export const feedRoutes = (catalogue: Catalogue): Route[] => [
  route({
    method: 'get',
    path: '/random',
    summary: 'Random sites that can be framed, and that the visitor has not seen',
    query: z.object({
      count: wholeNumber(1, 100).default(15),
      exclude: listOf(siteId, MAX_EXCLUDED),
      ...filters,
      preferLanguage: languages,
      forYou: flag,
    }),
    reply: replies.randomPage,
    handle: ({ query, visitor }) => randomPage(catalogue, query, visitor),
  }),
  route({
    method: 'get',
    path: '/sites/:id',
    summary: 'One site, whatever its score',
    params: siteParams,
    reply: replies.site,
    handle: ({ params, visitor }) => catalogue.site(params.id, visitor),
  }),
  route({
    method: 'get',
    path: '/facets',
    summary: 'The values that the filters can take',
    reply: replies.facets,
    handle: () => facets(catalogue),
  }),
];

async function randomPage(
  catalogue: Catalogue,
  { count, exclude = [], preferLanguage, forYou, ...chosenFilters }: RandomQuery & { count: number },
  visitor: string,
): Promise<RandomPage> {
  const scope = await catalogue.feedScope(chosenFilters);
  const preferred =
    preferLanguage && !scope.language
      ? { ...scope, language: [...new Set([...preferLanguage, UNKNOWN_LANGUAGE])].sort() }
      : scope;

  const steeredCount = forYou ? Math.round(count * STEERED_SHARE) : 0;
  const steered = await sitesLikeLiked(catalogue.db, { scope: preferred, visitor, exclude, count: steeredCount });
  const ids = [...steered.keys()];
  const topUp = (from: Scope): Promise<number[]> =>
    sampleSites(catalogue, { scope: from, visitor, exclude: [...exclude, ...ids], count: count - ids.length });
  ids.push(...(await topUp(preferred)));
  const others = preferred === scope ? [] : await topUp(scope);

  const sites: FeedSite[] = await catalogue.sites([...shuffled(ids), ...others], visitor);
  if (sites.length === 0) return { sites, empty: await whyEmpty(catalogue, scope) };
  for (const { id, url, title } of await catalogue.sites([...steered.values()], visitor)) {
    for (const site of sites) if (steered.get(site.id) === id) site.because = { id, url, title };
  }
  return { sites };
}

async function whyEmpty(catalogue: Catalogue, scope: Scope): Promise<EmptyReason> {
  const { db } = catalogue;
  const isCrawling = await isCrawlUnderWay(db);
  if ((await poolOf(catalogue, scope)).length > 0) return isCrawling ? 'caught-up' : 'all-seen';
  if (await anyInScope(db, await catalogue.feedScope({ adult: scope.adult }))) return 'no-match';
  if (isCrawling) return 'crawling';
  return (await highestSiteId(db)) > 0 ? 'none-showable' : 'no-sites';
}

async function facets(catalogue: Catalogue): Promise<Facets> {
  const { db } = catalogue;
  const counts = await catalogue.summary('facets', async () =>
    countFacets(db, await catalogue.feedScope({}), Math.min(1, FACET_SAMPLE / (await highestSiteId(db)))),
  );
  const values = (name: keyof Facets): Facet[] =>
    counts.flatMap(({ facet, value, count }) => (facet === name ? { value, count } : [])).slice(0, MAX_FACET_VALUES);
  return {
    total: values('total')[0]?.count ?? 0,
    topic: values('topic'),
    kind: values('kind'),
    source: values('source'),
    language: values('language'),
  };
}
