// Stored pages wait in quality_queue to be read for their links and paragraphs, and to be labelled and rated if
// an earlier version stored them.
import { type RawBuilder, sql } from 'kysely';
import { type Columns, type Db, type Tx, transact } from '../connection/database.ts';
import { among, records } from '../connection/fragments.ts';
import { preferIndexes } from '../connection/planner.ts';
import type { Look } from './look.ts';
import { MAX_CITERS, type RatedPage } from './parts.ts';
import { PARAGRAPHS_READ, refreshLocked, refreshQuality, saveRatedPages } from './refresh.ts';

// Votes on these sites wait for the transaction, so it is kept well under a second.
const BATCH = 100;
const MAX_ADDRESSES = 5;
const MAX_LINKS = 500;

export interface QueuedPage
  extends Columns<
    'sites',
    'id' | 'url' | 'title' | 'description' | 'kind' | 'topics' | 'adHeavy' | 'feedUrl' | 'classifiedBy'
  > {
  /** Null for an imported site that no recheck has read. */
  text: string | null;
  signals: string[];
  /** Those of its page, and then those of the blogrolls that the links source has fetched. */
  links: string[];
  look: Look | null;
  /** The version of the model that has rated it, if any. */
  model: number | null;
  /** Those of the candidates that led to it. */
  addresses: string[];
}

export interface Reading {
  id: number;
  /** Absent if the stored rating stands. */
  rated?: RatedPage;
  /** Absent if the stored ones stand. */
  labels?: Columns<'sites', 'kind' | 'topics'>;
  owner: string;
  aliases: string[];
  /** The keys of the homepages that it cites. */
  cited: string[];
  paragraphs: { hash: number; share: number }[];
}

/** A statement that queues the sites whose ids `ids` selects. */
export const enqueue = (ids: RawBuilder<unknown>): RawBuilder<unknown> =>
  sql`insert into quality_queue ${ids} on conflict do nothing`;

export async function hasLongQueue(db: Db, length: number): Promise<boolean> {
  return Boolean(await db.selectFrom('qualityQueue').select('siteId').offset(length).limit(1).executeTakeFirst());
}

/** Takes some sites from the queue, and says how many. Any number of processes may do so at once. */
export function readQueued(db: Db, read: (pages: QueuedPage[]) => Promise<Reading[]>): Promise<number> {
  return transact(db, async (tx) => {
    await preferIndexes(tx);
    const ids = await claim(tx);
    if (ids.length === 0) return 0;
    const readings = await read(await readPages(tx, ids));
    await saveRatedPages(
      tx,
      readings.flatMap(({ id, rated }) => (rated ? { id, ...rated } : [])),
    );
    await saveLabels(tx, readings);
    await saveReadings(tx, readings);
    await refreshLocked(tx, ids);
    await refreshQuality(tx, await affectedBy(tx, ids));
    return ids.length;
  });
}

/** The lock on a site keeps a crawl or its owner's removal from changing it in the meantime. */
async function claim(tx: Tx): Promise<number[]> {
  const { rows } = await sql<{ id: number }>`
    with claimed as materialized (
      select site_id as id from quality_queue q
      where exists (select from sites where id = q.site_id for no key update skip locked)
        or not exists (select from sites where id = q.site_id offset 0)
      order by site_id limit ${BATCH} for update skip locked
    )
    delete from quality_queue where ${among('site_id', 'claimed')} returning site_id as id`.execute(tx);
  return rows.map(({ id }) => id);
}

async function readPages(tx: Tx, ids: number[]): Promise<QueuedPage[]> {
  const { rows } = await sql<QueuedPage>`
    select id, url, title, description, kind, topics, ad_heavy, feed_url, classified_by, text, look,
      to_json(coalesce(signals, '{}')) as signals,
      -- The driver parses JSON many times faster than an array.
      to_json((links || array(select unnest(p.links) from link_pages p where p.site_id = s.id))[:${MAX_LINKS}]) as links,
      (select model from site_qualities where site_id = s.id),
      array(select url from candidates where site_id = s.id limit ${MAX_ADDRESSES}) as addresses
    from sites s left join lateral (select * from site_contents where site_id = s.id limit 1) contents on true
    where id = any(${ids})`.execute(tx);
  return rows;
}

async function saveLabels(tx: Tx, readings: Reading[]): Promise<void> {
  const labelled = readings.flatMap(({ id, labels }) => (labels ? { id, ...labels } : []));
  if (labelled.length === 0) return;
  await sql`
    with given as materialized ${records(labelled, 'id bigint, kind text, topics text[]')}
    update sites s set kind = g.kind, topics = g.topics from given g
    where ${among('s.id', 'given')} and s.id = g.id and (s.kind, s.topics) is distinct from (g.kind, g.topics)
  `.execute(tx);
}

/** Rows that are as they were are not written. */
async function saveReadings(tx: Tx, readings: Reading[]): Promise<void> {
  const given = records(
    readings.map((it) => ({ ...it, rated: undefined, labels: undefined })),
    'id bigint, owner text, aliases uuid[], cited uuid[], paragraphs json',
  );
  const isGiven = sql`old.site_id = any(${readings.map(({ id }) => id)})`;
  await sql`
    with given as materialized ${given}, paragraphs as materialized (
      select id, hash, hashtext(owner) as owner, share from given, json_to_recordset(paragraphs) p (hash bigint, share real)
    ), aliased as (
      update site_qualities old set aliases = g.aliases from given g
      where ${isGiven} and old.site_id = g.id and old.aliases <> g.aliases
    ), unlinked as (
      delete from site_links old using given g where ${isGiven} and old.site_id = g.id and site_key <> all(cited)
    ), linked as (
      insert into site_links as old select id, unnest(cited), hashtext(owner) from given
      on conflict (site_id, site_key) do update set owner = excluded.owner where old.owner <> excluded.owner
    ), dropped as (
      delete from site_paragraphs old where ${isGiven} and (site_id, hash) not in (select id, hash from paragraphs)
    )
    insert into site_paragraphs as old select * from paragraphs
    on conflict (site_id, hash) do update set owner = excluded.owner, share = excluded.share
    where (old.owner, old.share) <> (excluded.owner, excluded.share)`.execute(tx);
}

/** The other sites that these cite, and those that have one of their paragraphs, unless it was common already. */
async function affectedBy(tx: Tx, ids: number[]): Promise<number[]> {
  const { rows } = await sql<{ id: number }>`
    select id from sites where key = any(array(select site_key from site_links where site_id = any(${ids})))
      and coalesce((select citers from site_qualities where site_id = id), 0) < ${MAX_CITERS}
    union
    select unnest(sites) from (select distinct hash from site_paragraphs where site_id = any(${ids})) p, lateral (
      select array(select site_id from site_paragraphs where hash = p.hash and site_id <> all(${ids}) limit ${PARAGRAPHS_READ})
    ) others (sites) where cardinality(sites) < ${PARAGRAPHS_READ}
    except select unnest(${ids}::bigint[])`.execute(tx);
  return rows.map(({ id }) => id);
}
