// Gives rejected candidates another try. Every crawl that counted one takes that back, and counts its new result.
import { sql } from 'kysely';
import { addToCounts } from './crawls.ts';
import { type Db, transact } from './database.ts';
import { among } from './fragments.ts';
import { lockLedger } from './ledger.ts';

export interface RetryQuery {
  crawlId: number;
  reasons?: string[];
  olderThanDays?: number;
  keys?: string[];
  limit: number;
}

/** Oldest first. One that has led to a site, as a duplicate has, has nothing to gain. */
export async function rejectedIds(db: Db, query: RetryQuery): Promise<number[]> {
  const { crawlId, reasons, olderThanDays = 0, keys, limit } = query;
  const { rows } = await sql<{ ids: number[] }>`
    select to_json(array(
      select id from candidates c
      where status = 'rejected' and site_id is null and recheck_of is null
        and checked_at < (select started_at from crawls where id = ${crawlId}) - ${olderThanDays} * interval '1 day'
        ${reasons ? sql`and reason = any(${reasons})` : sql``} ${keys ? sql`and key = any(${keys}::uuid[])` : sql``}
      order by checked_at, id limit ${limit}
    )) as ids`.execute(db);
  return rows[0]?.ids ?? [];
}

/** Makes those that are still rejected pending again, and members of the crawl. Doing it twice changes nothing. */
export function reopenCandidates(db: Db, crawlId: number, ids: number[]): Promise<void> {
  return transact(db, async (tx) => {
    await lockLedger(tx);
    await sql`
      with chosen as materialized (
        select id, reason, platform from candidates c
        where id = any(${ids}) and status = 'rejected'
          and (select 1 from members where candidate_id = c.id and crawl_id = ${crawlId}) is null
      ), reopened as (
        update candidates set status = 'pending', reason = null, detail = null, attempts = 0, refresh_url = null,
          refreshes = 0, response_ms = null, personal_score = null, classified_by = null
        where ${among('id', 'chosen')}
      ), requeued as (
        update members m set state = 'queued', not_before = now() from chosen c
        where ${among('m.candidate_id', 'chosen')} and m.candidate_id = c.id
        returning crawl_id, reason
      ), joined as (
        insert into members (candidate_id, crawl_id, platform, state)
        select id, ${crawlId}, platform, 'queued' from chosen returning crawl_id
      )
      ${addToCounts(sql`
        select crawl_id, reason, -1 from requeued union all select crawl_id, 'candidates', 1 from joined`)}
    `.execute(tx);
    await sql`delete from crawl_counts where count = 0`.execute(tx);
  });
}
