import { type Kysely, sql } from 'kysely';

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    -- How far each method of a source has got. It outlives the workflow, so that a later crawl goes on from here.
    create table bookmarks (
      source text not null,
      method text not null,
      -- Pages read. Only whoever read the next one may move the cursor.
      page bigint not null,
      cursor jsonb,
      not_before timestamptz not null,
      primary key (source, method)
    );

    -- Everything that a source has met, in named lists. The rows that are not done are its queue.
    create table frontier (
      source text not null,
      list text not null,
      key text not null,
      rank bigint not null,
      position bigint generated always as identity,
      note text,
      done boolean not null,
      primary key (source, list, key)
    ) with (autovacuum_vacuum_scale_factor = 0.05);
    create index frontier_queue on frontier (source, list, rank, position) where not done;

    -- Links on their way into a crawl. Those past a crawl's limit wait here for the next.
    create table finds (
      id bigint generated always as identity,
      source text not null,
      url text not null,
      tag text not null,
      source_url text not null,
      -- The crawl that has counted it against its limit.
      crawl_id integer,
      primary key (source, id)
    );
    create unique index finds_once on finds (source, md5(url || ' ' || tag || ' ' || source_url));

    create table harvests (
      crawl_id integer primary key references crawls,
      found bigint not null default 0,
      profiles bigint not null default 0
    );

    -- Reads that a service charges for, over all crawls.
    create table paid_reads (source text primary key, count bigint not null);
  `.execute(db);
}
