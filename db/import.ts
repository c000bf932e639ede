import { pipeline } from 'node:stream/promises';
import type pg from 'pg';
import { from as copyFrom } from 'pg-copy-streams';
import { type Database, transact } from './database.ts';
import { holdExclusions, readExclusions, restate } from './exclusions.ts';

export interface ImportedSite {
  key: string;
  url: string;
  source: string;
  sourceUrl?: string;
}

export interface ImportResult {
  rows: number;
  added: number;
  /** Rows left out because they are blocked or removed. */
  excluded: number;
}

/** Adds trusted sites, all or none. A site that is already stored only gains the new sources. */
export async function importSites(
  { db, pool }: Pick<Database, 'db' | 'pool'>,
  sites: AsyncIterable<ImportedSite[]>,
): Promise<ImportResult> {
  const exclusions = await readExclusions(db);
  let excluded = 0;
  async function* permitted(): AsyncIterable<ImportedSite[]> {
    for await (const chunk of sites) {
      const kept = chunk.filter(({ url }) => !exclusions.covering(url));
      excluded += chunk.length - kept.length;
      yield kept;
    }
  }
  const { rows, added } = await copySites(pool, permitted());

  // Exclusions that were made meanwhile could not see the new rows.
  await transact(db, async (tx) => {
    await holdExclusions(tx);
    const fresh = new Set((await readExclusions(tx)).patterns).difference(new Set(exclusions.patterns));
    for (const pattern of fresh) await restate(tx, pattern);
  });
  return { rows: rows + excluded, added, excluded };
}

async function copySites(pool: pg.Pool, sites: AsyncIterable<ImportedSite[]>): Promise<Omit<ImportResult, 'excluded'>> {
  const client = await pool.connect();
  try {
    await client.query(`
      begin;
      set local work_mem = '128MB';
      create temporary table incoming (
        position bigint generated always as identity, key uuid, url text, source text, source_url text
      ) on commit drop`);
    const copy = client.query(copyFrom('copy incoming (key, url, source, source_url) from stdin (format csv)'));
    await pipeline(toCsv(sites), copy);
    await client.query('analyze incoming');

    const added = await client.query(`
      insert into sites (key, url, source, source_url)
      select key, url, source, nullif(source_url, '')
      from (select distinct on (key) * from incoming order by key, position) first
      where not exists (select from sites where key = first.key)
      order by position
      on conflict do nothing`);
    await client.query(`
      insert into imported_sources (site_id, source, source_url)
      select sites.id, incoming.source, incoming.source_url from incoming join sites using (key) order by 1
      on conflict do nothing;
      commit;`);
    await client.query('analyze sites');
    client.release();
    return { rows: copy.rowCount, added: added.rowCount ?? 0 };
  } catch (error) {
    // Closing the connection rolls back, even in the middle of a COPY.
    client.release(true);
    throw error;
  }
}

async function* toCsv(sites: AsyncIterable<ImportedSite[]>): AsyncIterable<string> {
  const quoted = (text = ''): string => `"${text.replaceAll('"', '""')}"`;
  for await (const chunk of sites) {
    yield chunk.map((it) => `${it.key},${quoted(it.url)},${quoted(it.source)},${quoted(it.sourceUrl)}\n`).join('');
  }
}
