import { sql } from 'kysely';
import type { Db, Tx } from './database.ts';
import { records } from './fragments.ts';

export interface CrawledSite {
  key: string;
  url: string;
  title: string;
  description: string;
  language?: string;
  feedUrl?: string;
  kind: string;
  topics: string[];
  hosting?: string;
  adult: boolean;
  adHeavy: boolean;
  framePolicy: string | null;
  markdown: string;
  text: string;
  signals: string[];
  links: string[];
  linkPages?: string[];
  etag?: string | null;
  lastModified?: string | null;
}

interface Accepted extends CrawledSite {
  responseMs?: number;
  personalScore?: number;
  classifiedBy?: string;
}

const COLUMNS = `key uuid, url text, title text, description text, language text, "feedUrl" text,
  kind text, topics text[], hosting text, adult boolean, "adHeavy" boolean,
  "framePolicy" text, markdown text, text text, signals text[], links text[], "linkPages" text[],
  "responseMs" integer, "personalScore" real, "classifiedBy" text, etag text, "lastModified" text`;

/** Stores sites, filling in any that were only imported, and returns their ids by key. */
export async function saveSites(tx: Tx, sites: (Accepted & { candidateId: number })[]): Promise<Map<string, number>> {
  if (sites.length === 0) return new Map();
  const rows = records(sites, `"candidateId" bigint, ${COLUMNS}`);
  // In key order, so that batches which reach the same sites cannot deadlock.
  const saved = await sql<{ id: number; key: string }>`
    with found as materialized (
      select distinct on (key) * from ${rows} r order by key, url like 'https:%' desc, "candidateId"
    ), saved as (
      insert into sites (key, url, source, source_url, title, description, language, feed_url, frame_policy,
        kind, topics, hosting, adult, ad_heavy, personal_score, classified_by, response_ms, etag, last_modified, checked_at)
      select key, url, source, nullif(source_url, ''), title, description, language, "feedUrl", "framePolicy",
        kind, topics, hosting, adult, "adHeavy", "personalScore", "classifiedBy", "responseMs", etag, "lastModified", now()
      from found, lateral (
        select * from candidate_sources where candidate_id = "candidateId" order by position limit 1
      ) first_source
      order by key
      on conflict (key) do update set
        url = excluded.url, title = excluded.title, description = excluded.description, language = excluded.language,
        feed_url = excluded.feed_url, frame_policy = excluded.frame_policy, personal_score = excluded.personal_score,
        kind = excluded.kind, topics = excluded.topics, hosting = excluded.hosting,
        adult = excluded.adult, ad_heavy = excluded.ad_heavy,
        classified_by = excluded.classified_by, response_ms = excluded.response_ms,
        etag = excluded.etag, last_modified = excluded.last_modified, checked_at = now()
      returning id, key
    ), contents as (
      insert into site_contents (site_id, markdown, text, signals, links, link_pages)
      select id, markdown, text, signals, links, coalesce("linkPages", '{}') from saved join found using (key)
      on conflict (site_id) do update set
        markdown = excluded.markdown, text = excluded.text, signals = excluded.signals, links = excluded.links,
        link_pages = excluded.link_pages
    )
    select id, replace(key::text, '-', '') as key from saved`.execute(tx);
  return new Map(saved.rows.map(({ id, key }) => [key, id]));
}

/** Rewrites stored sites, even to a new address. Contents that are as they were are not indexed or embedded again. */
export async function refreshSites(tx: Tx, sites: (Accepted & { siteId: number })[]): Promise<void> {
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
      update sites s set key = f.key, url = f.url, title = f.title, description = f.description, language = f.language,
        feed_url = "feedUrl", frame_policy = "framePolicy", kind = f.kind, topics = f.topics, hosting = f.hosting,
        adult = f.adult, ad_heavy = "adHeavy", personal_score = "personalScore", classified_by = "classifiedBy",
        response_ms = "responseMs", etag = f.etag, last_modified = "lastModified"
      from found f where s.id = any(array(select "siteId" from found)) and s.id = "siteId"
    )
    insert into site_contents (site_id, markdown, text, signals, links, link_pages)
    select "siteId", markdown, text, signals, links, coalesce("linkPages", '{}') from found f
    where renamed or (
      select (text, links, link_pages) = (f.text, f.links, coalesce("linkPages", '{}'))
      from site_contents where site_id = "siteId"
    ) is not true
    on conflict (site_id) do update set
      markdown = excluded.markdown, text = excluded.text, signals = excluded.signals, links = excluded.links,
      link_pages = excluded.link_pages
  `.execute(tx);
}

export async function countSites(db: Db): Promise<number> {
  const { count } = await db.selectFrom('sites').select(sql<number>`count(*)`.as('count')).executeTakeFirstOrThrow();
  return count;
}

/** Stored sites that are out of the feed, by reason, commonest first. */
export async function countLapses(db: Db): Promise<Record<string, number>> {
  const { rows } = await sql<{ lapse: string; count: number }>`
    select lapse, count(*) from sites where lapse is not null and not (lapse = 'not-personal' and decision is true)
    group by lapse order by count desc, lapse`.execute(db);
  return Object.fromEntries(rows.map(({ lapse, count }) => [lapse, count]));
}

/** Addresses that answered most recently. */
export async function latestCrawledUrls(db: Db, limit: number): Promise<string[]> {
  const { rows } = await sql<{ url: string }>`
    select url from sites where id = any(array(
      select site_id from candidates where site_id is not null order by site_id desc limit ${limit}))`.execute(db);
  return rows.map(({ url }) => url);
}
