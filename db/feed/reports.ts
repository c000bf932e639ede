import { sql } from 'kysely';
import type { Db } from '../database.ts';

export interface ReportedSite {
  url: string;
  reports: number;
  reasons: Record<string, number>;
}

/** The report `r` has come since the operator last decided on its site `s`. */
export const isOpenReport = sql`r.reported_at > coalesce(s.decided_at, '-infinity')`;

/** No decision, block or recheck has taken the site `s` out already. */
export const isWorthReview = sql`not s.hidden and s.decision is not false
  and (s.lapse is null or (s.lapse = 'not-personal' and s.decision))`;

/** False if there is no such site. */
export async function reportSite(db: Db, visitor: string, siteId: number, reason: string): Promise<boolean> {
  const { rows } = await sql`
    insert into reports (visitor, site_id, reason)
    select ${visitor}, id, ${reason} from sites where id = ${siteId} and not hidden
    on conflict (visitor, site_id) do update set reason = excluded.reason, reported_at = now()
    returning site_id`.execute(db);
  return rows.length > 0;
}

/** The sites that have been reported and not dealt with, most reported first. */
export async function reportedSites(db: Db, limit: number): Promise<ReportedSite[]> {
  const { rows } = await sql<ReportedSite>`
    select url, sum(count)::integer as reports, json_object_agg(reason, count order by count desc, reason) as reasons
    from (
      select s.id, url, r.reason, count(*) from reports r join sites s on s.id = site_id
      where ${isOpenReport} and ${isWorthReview} group by s.id, r.reason
    ) counts group by id, url order by reports desc, id limit ${limit}`.execute(db);
  return rows;
}
