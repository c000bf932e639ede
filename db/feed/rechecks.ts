import { sql } from 'kysely';
import type { Db } from '../database.ts';

/**
 * Brings a site's recheck forward, and returns its address. It does so at most once a day for a site, so that readers
 * cannot make the crawler a nuisance to it.
 */
export async function claimRecheck(db: Db, siteId: number): Promise<string | undefined> {
  const { rows } = await sql<{ url: string }>`
    insert into rechecks (site_id, asked_at, due_at) values (${siteId}, now(), now())
    on conflict (site_id) do update set asked_at = now(), due_at = now()
    where coalesce(rechecks.asked_at < now() - interval '1 day', true)
    returning (select url from sites where id = site_id)`.execute(db);
  return rows[0]?.url;
}
