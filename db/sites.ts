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
}

interface AcceptedCandidate extends CrawledSite {
  candidateId: number;
  responseMs?: number;
  personalScore?: number;
  classifiedBy?: string;
}

/** Stores sites, filling in any that were only imported, and returns their ids by key. */
export async function saveSites(tx: Tx, sites: AcceptedCandidate[]): Promise<Map<string, number>> {
  if (sites.length === 0) return new Map();
  const rows = records(
    sites,
    `"candidateId" bigint, key uuid, url text, title text, description text, language text, "feedUrl" text,
     kind text, topics text[], hosting text, adult boolean, "adHeavy" boolean,
     "framePolicy" text, markdown text, text text, signals text[], links text[],
     "responseMs" integer, "personalScore" real, "classifiedBy" text`,
  );
  // In key order, so that batches which reach the same sites cannot deadlock.
  const saved = await sql<{ id: number; key: string }>`
    with found as materialized (
      select distinct on (key) * from ${rows} r order by key, url like 'https:%' desc, "candidateId"
    ), saved as (
      insert into sites (key, url, source, source_url, title, description, language, feed_url, frame_policy,
        kind, topics, hosting, adult, ad_heavy, personal_score, classified_by, response_ms, checked_at)
      select key, url, source, nullif(source_url, ''), title, description, language, "feedUrl", "framePolicy",
        kind, topics, hosting, adult, "adHeavy", "personalScore", "classifiedBy", "responseMs", now()
      from found, lateral (
        select * from candidate_sources where candidate_id = "candidateId" order by position limit 1
      ) first_source
      order by key
      on conflict (key) do update set
        url = excluded.url, title = excluded.title, description = excluded.description, language = excluded.language,
        feed_url = excluded.feed_url, frame_policy = excluded.frame_policy, personal_score = excluded.personal_score,
        kind = excluded.kind, topics = excluded.topics, hosting = excluded.hosting,
        adult = excluded.adult, ad_heavy = excluded.ad_heavy,
        classified_by = excluded.classified_by, response_ms = excluded.response_ms, checked_at = now()
      returning id, key
    ), contents as (
      insert into site_contents (site_id, markdown, text, signals, links)
      select id, markdown, text, signals, links from saved join found using (key)
      on conflict (site_id) do update set
        markdown = excluded.markdown, text = excluded.text, signals = excluded.signals, links = excluded.links
    )
    select id, replace(key::text, '-', '') as key from saved`.execute(tx);
  return new Map(saved.rows.map(({ id, key }) => [key, id]));
}

export async function countSites(db: Db): Promise<number> {
  const { count } = await db.selectFrom('sites').select(sql<number>`count(*)`.as('count')).executeTakeFirstOrThrow();
  return count;
}

/** Addresses that answered most recently. */
export async function latestCrawledUrls(db: Db, limit: number): Promise<string[]> {
  const { rows } = await sql<{ url: string }>`
    select url from sites where id = any(array(
      select site_id from candidates where site_id is not null order by site_id desc limit ${limit}))`.execute(db);
  return rows.map(({ url }) => url);
}
