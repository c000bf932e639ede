import { type RawBuilder, sql } from 'kysely';
import type { Tx } from '../connection/database.ts';
import { records } from '../connection/fragments.ts';
import { baseQualityOf, NO_INDEX_EVIDENCE } from '../quality/parts.ts';
import { enqueue } from '../quality/queue.ts';
import { refreshLocked, saveRatedPages } from '../quality/refresh.ts';
import { indexDocuments, indexSites } from '../search/queue.ts';
import { mergeDuplicate, type StoredSite } from './duplicates.ts';
import type { AcceptedSite } from './site.ts';

type FoundSite = AcceptedSite & { candidateId: number };

const COLUMNS = `key uuid, url text, title text, description text, language text, "feedUrl" text,
  kind text, topics text[], hosting text, adult boolean, "adHeavy" boolean,
  "framePolicy" text, markdown text, text text, signals text[], links text[], "linkPages" text[],
  "responseMs" integer, "personalScore" real, "classifiedBy" text, etag text, "lastModified" text,
  "canonicalUrl" text, look jsonb, "llmRating" smallint`;

/** Stores new sites, merges duplicates into stored ones, and returns the ids of all by key. */
export async function saveSites(tx: Tx, sites: FoundSite[]): Promise<Map<string, number>> {
  if (sites.length === 0) return new Map();
  const inOrder = sites.toSorted((a, b) => a.candidateId - b.candidateId);
  const found = [...Map.groupBy(inOrder, ({ key }) => key).values()].map((same) =>
    same.reduce((first, next) => mergeDuplicate(first, next)),
  );
  const added = await addSites(tx, found);
  const duplicates = found.filter(({ key }) => !added.has(key));
  return new Map([...added, ...(duplicates.length > 0 ? await improveSites(tx, duplicates) : [])]);
}

async function addSites(tx: Tx, sites: FoundSite[]): Promise<Map<string, number>> {
  const rows = sites.map((site) => ({ ...site, ...site.rated, rated: undefined, baseQuality: firstQualityOf(site) }));
  const columns = `"candidateId" bigint, "baseQuality" real, quality real, points jsonb, model integer, ${COLUMNS}`;
  // In key order, so that batches which reach the same sites cannot deadlock.
  const saved = await sql<{ id: number; key: string }>`
    with found as materialized ${records(rows, columns)}, saved as (
      insert into sites (key, url, source, source_url, title, description, language, feed_url, frame_policy,
        kind, topics, hosting, adult, ad_heavy, personal_score, classified_by, response_ms, etag, last_modified,
        canonical_url, llm_rating, base_quality, checked_at)
      select key, url, source, nullif(source_url, ''), title, description, language, "feedUrl", "framePolicy",
        kind, topics, hosting, adult, "adHeavy", "personalScore", "classifiedBy", "responseMs", etag, "lastModified",
        "canonicalUrl", "llmRating", "baseQuality", now()
      from found, lateral (
        select * from candidate_sources where candidate_id = "candidateId" order by position limit 1
      ) first_source
      order by key
      on conflict do nothing
      returning id, key
    ), contents as (
      insert into site_contents (site_id, markdown, text, signals, links, link_pages, look)
      select id, markdown, text, signals, links, coalesce("linkPages", '{}'), look from saved join found using (key)
    ), rated as (
      insert into site_qualities (site_id, page, points, model)
      select id, quality, points, model from saved join found using (key)
    ), queued as (insert into merge_queue select id from saved), unread as (${enqueue(sql`select id from saved`)})
    select id, replace(key::text, '-', '') as key from saved`.execute(tx);
  const ids = new Map(saved.rows.map(({ id, key }) => [key, id]));
  await indexDocuments(
    tx,
    sites.flatMap(({ key, title, description, url, text }) => {
      const id = ids.get(key);
      return id ? { id, title, description, url, text } : [];
    }),
  );
  return ids;
}

/** The index's part is added when the site leaves the quality queue. */
const firstQualityOf = ({ rated, llmRating = null }: AcceptedSite): number =>
  baseQualityOf({ ...NO_INDEX_EVIDENCE, page: rated?.quality ?? null, llmRating });

async function improveSites(tx: Tx, duplicates: AcceptedSite[]): Promise<Map<string, number>> {
  const found = new Map(duplicates.map((site) => [site.key, site]));
  const keys = sql`${[...found.keys()]}::uuid[]`;
  // Locked in a statement of its own, so that the next one sees the text that the previous transaction wrote.
  await sql`select from sites where key = any(${keys}) order by key for no key update`.execute(tx);
  const stored = await readStoredSites(tx, sql`key = any(${keys})`);

  const improved = stored.flatMap((site) => {
    const merged = mergeDuplicate(site, found.get(site.key) as AcceptedSite);
    return merged === site ? [] : merged;
  });
  await refreshSites(tx, improved);
  const read = improved.filter(({ key, url }) => found.get(key)?.url === url).map(({ siteId }) => siteId);
  await sql`
    with answering as (update rechecks set due_at = now() where site_id = any(${read}) and lapse is not null)
    update sites set checked_at = now() where id = any(${read})`.execute(tx);
  return new Map(stored.map(({ key, siteId }) => [key, siteId]));
}

export async function readStoredSites(
  tx: Tx,
  condition: RawBuilder<unknown>,
): Promise<(StoredSite & { siteId: number })[]> {
  const { rows } = await sql<StoredSite & { siteId: number }>`
    select id as "siteId", replace(key::text, '-', '') as key, url, title, description, language, feed_url, kind,
      topics, hosting, adult, ad_heavy, frame_policy, response_ms, personal_score, classified_by, etag, last_modified,
      canonical_url, lapse, markdown, text, signals, links, link_pages, look, llm_rating, site_id is null as "isUnread"
    from sites left join lateral (select * from site_contents where site_id = id limit 1) contents on true
    where ${condition}`.execute(tx);
  return rows;
}

/** Rewrites stored sites, even to a new address. Unchanged contents are not indexed or embedded again. */
export async function refreshSites(tx: Tx, sites: (AcceptedSite & { siteId: number })[]): Promise<void> {
  if (sites.length === 0) return;
  await sql`
    with found as materialized (
      select r.*, (select (title, description, url) <> (r.title, r.description, r.url) from sites where id = "siteId")
        as renamed
      from ${records(sites, `"siteId" bigint, ${COLUMNS}`)} r
    ), moved as (
      insert into former_addresses (key, url, site_id)
      select s.key, s.url, s.id from found f, lateral (select * from sites where id = "siteId" limit 1) s
      where s.key <> f.key
      on conflict (key) do update set url = excluded.url, site_id = excluded.site_id
    ), refreshed as (
      update sites s set key = f.key, url = f.url, canonical_url = "canonicalUrl",
        title = f.title, description = f.description, language = f.language,
        feed_url = "feedUrl", frame_policy = "framePolicy", kind = f.kind, topics = f.topics, hosting = f.hosting,
        adult = f.adult, ad_heavy = "adHeavy", personal_score = "personalScore", classified_by = "classifiedBy",
        response_ms = "responseMs", etag = f.etag, last_modified = "lastModified",
        llm_rating = coalesce("llmRating", llm_rating)
      from found f where s.id = any(array(select "siteId" from found)) and s.id = "siteId"
    ), queued as (insert into merge_queue select "siteId" from found),
    unread as (${enqueue(sql`select "siteId" from found order by 1`)})
    insert into site_contents (site_id, markdown, text, signals, links, link_pages, look)
    select "siteId", markdown, text, signals, links, coalesce("linkPages", '{}'), look from found f
    where renamed or (
      select (text, signals, links, link_pages) = (f.text, f.signals, f.links, coalesce("linkPages", '{}'))
        and look is not distinct from f.look
      from site_contents where site_id = "siteId"
    ) is not true
    on conflict (site_id) do update set
      markdown = excluded.markdown, text = excluded.text, signals = excluded.signals, links = excluded.links,
      link_pages = excluded.link_pages, look = excluded.look
  `.execute(tx);
  await saveRatedPages(
    tx,
    sites.flatMap(({ siteId, rated }) => (rated ? { id: siteId, ...rated } : [])),
  );
  const ids = sites.map(({ siteId }) => siteId);
  await indexSites(tx, ids);
  await refreshLocked(tx, ids);
}
