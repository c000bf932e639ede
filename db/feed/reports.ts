import { sql } from 'kysely';
import type { Db } from '../database.ts';

export interface ReportedSite {
  url: string;
  reports: number;
  reasons: Record<string, number>;
}

/** False if there is no such site. */
export async function reportSite(db: Db, visitor: string, siteId: number, reason: string): Promise<boolean> {
  const { rows } = await sql`
    insert into reports (visitor, site_id, reason)
    select ${visitor}, id, ${reason} from sites where id = ${siteId} and not hidden
    on conflict (visitor, site_id) do update set reason = excluded.reason, reported_at = now()
    returning site_id`.execute(db);
  return rows.length > 0;
}

/** The sites that have been reported and not hidden, most reported first. */
export async function reportedSites(db: Db, limit: number): Promise<ReportedSite[]> {
  const { rows } = await sql<ReportedSite>`
    select url, sum(count)::integer as reports, json_object_agg(reason, count order by count desc, reason) as reasons
    from (select site_id, reason, count(*) from reports group by 1, 2) counts join sites on id = site_id
    where not hidden group by id order by reports desc, id limit ${limit}`.execute(db);
  return rows;
}

/** Returns the site's URL, if there is one with this key. */
export async function setHidden(db: Db, key: string, hidden: boolean): Promise<string | undefined> {
  const site = await db.updateTable('sites').set({ hidden }).where('key', '=', key).returning('url').executeTakeFirst();
  return site?.url;
}
