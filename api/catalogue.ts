import { LRUCache } from 'lru-cache';
import { isEmbeddable, policyAllows } from '../activities/validate/frame-policy.ts';
import type { Db } from '../db/database.ts';
import { type Listing, readListings, type Slice } from '../db/feed/listings.ts';
import { highestSiteId } from '../db/feed/sampling.ts';
import { framePolicies, type Scope } from '../db/feed/scope.ts';
import { noSuchSite } from './http/errors.ts';
import type { ApiSettings } from './settings.ts';
import type { Filters, PageQuery, Site, SitePage } from './types.ts';

// Reading a smaller index whole takes a few milliseconds, so nothing about it is cached and every answer is exact.
const LARGE_INDEX = 5_000;
const FRESH_FOR_MS = { least: 60_000, most: 600_000 };
// One that is slow to make is kept longer, so that it takes at most this share of the database's time.
const MOST_TIME_SPENT = 0.01;
// In list items, most of them ids of 8 bytes.
const CACHE_SIZE = 4_000_000;

/** The stored sites, as this feed's settings show them. */
export class Catalogue {
  readonly db: Db;
  readonly #settings: ApiSettings;
  #summariesInMaking = 0;
  readonly #summaries = new LRUCache<string, unknown[], () => Promise<unknown[]>>({
    max: 1_000,
    maxSize: CACHE_SIZE,
    sizeCalculation: (list) => list.length + 1,
    ttl: FRESH_FOR_MS.least,
    // No request waits for a summary that has been made before.
    allowStale: true,
    ignoreFetchAbort: true,
    fetchMethod: async (_key, _stale, { context: load, options }) => {
      const began = performance.now();
      this.#summariesInMaking++;
      const list = await load().finally(() => this.#summariesInMaking--);
      const earnedMs = Math.round((performance.now() - began) / MOST_TIME_SPENT);
      options.ttl = Math.min(Math.max(earnedMs, FRESH_FOR_MS.least), FRESH_FOR_MS.most);
      return list;
    },
  });

  constructor(db: Db, settings: ApiSettings) {
    this.db = db;
    this.#settings = settings;
  }

  /** What may be listed, as a link if it cannot be framed. */
  scope({ topic, kind, source, language, adult }: Filters): Scope {
    const { minScore, minPersonalScore } = this.#settings;
    return { minScore, minPersonalScore, topic, kind, source, language, adult: adult || undefined };
  }

  /** What may be shown in the feed's frame. */
  async feedScope(filters: Filters): Promise<Scope> {
    const { publicUrl } = this.#settings;
    const policies = await this.summary('policies', async () =>
      (await framePolicies(this.db)).filter((policy) => policyAllows(policy, publicUrl)),
    );
    return { ...this.scope(filters), framing: { policies, httpsOnly: publicUrl.protocol === 'https:' } };
  }

  /** A list that takes reading much of the index to make. If the index is large, it may be minutes old. */
  async summary<T>(key: string, load: () => Promise<T[]>): Promise<T[]> {
    if (!this.hasSummary(key) && (await highestSiteId(this.db)) < LARGE_INDEX) return load();
    return (await this.#summaries.forceFetch(key, { context: load })) as T[];
  }

  get isMakingSummary(): boolean {
    return this.#summariesInMaking > 0;
  }

  hasSummary(key: string): boolean {
    return this.#summaries.peek(key) !== undefined;
  }

  async sites(ids: number[], visitor: string): Promise<Site[]> {
    return (await readListings(this.db, ids, visitor)).map((listing) => this.#present(listing));
  }

  async site(id: number, visitor: string): Promise<Site> {
    const [site] = await this.sites([id], visitor);
    if (!site) throw noSuchSite(id);
    return site;
  }

  /** Asks `list` for one id more than the page holds, to learn whether another page follows. */
  async page(
    { count, offset }: Required<PageQuery>,
    visitor: string,
    list: (slice: Slice) => Promise<number[]>,
  ): Promise<SitePage> {
    const ids = await list({ limit: count + 1, offset });
    return { sites: await this.sites(ids.slice(0, count), visitor), next: ids.length > count ? offset + count : null };
  }

  #present({ framePolicy, ...site }: Listing): Site {
    return {
      ...site,
      feedUrl: webLink(site.feedUrl),
      sources: site.sources.map(({ source, url }) => ({ source, url: webLink(url) })),
      embeddable: isEmbeddable(site.url, framePolicy, this.#settings.publicUrl),
    };
  }
}

const webLink = (url: string | null): string | null => (url && /^https?:\/\//i.test(url) ? url : null);
