// What a crawl could claim now. Claiming and surveying share these, so that they cannot disagree.
import { type RawBuilder, sql } from 'kysely';
import { type Db, transact } from './database.ts';
import { preferIndexes } from './ledger.ts';

/** A site that asks for a longer wait is left alone, rather than keep the whole crawl open. */
export const LONGEST_WAIT_MS = 60 * 60_000;

/** When the host and platform of the candidate `c` may next be asked, if that is not now. */
export const coolingUntil = sql<Date | null>`(
  select max(until) from cooldowns where name in (c.host, '*.' || c.platform) and until > now())`;

/** Platforms that a live batch is still fetching from. One batch at a time keeps the limits true across workers. */
export const busyPlatforms = sql`
  select w.platform from batches b join work w on w.batch_id = b.id
  where b.state = 'open' and b.lease_until > now() and w.stage = 'claimed'`;

/** Batches whose rows this crawl may take over: nobody has renewed their lease. */
export const lapsedBatches = (crawlId: number): RawBuilder<unknown> => sql`
  select id from batches
  where state <> 'settled' and lease_until <= now() and not (state = 'failed' and crawl_id = ${crawlId})`;

// Scalar subqueries are index probes whatever the statistics say.
const isUnheld = sql`(select 1 from work w where w.candidate_id = m.candidate_id) is null`;

export const dueInQueue = (crawlId: number, limit: number): RawBuilder<unknown> => sql`
  select candidate_id, platform, state from members m
  where crawl_id = ${crawlId} and state = 'queued' and not_before <= now() and ${isUnheld}
  order by not_before limit ${limit}`;

/** The head of each free platform's line. The recursion skips from one platform to the next along the index. */
export const dueInLines = (crawlId: number, ration: number, limit: number): RawBuilder<unknown> => sql`
  with recursive lines as (
    select min(platform) as platform from members where crawl_id = ${crawlId} and state = 'parked'
    union all
    select (select min(platform) from members where crawl_id = ${crawlId} and state = 'parked' and platform > l.platform)
    from lines l where l.platform is not null
  )
  select head.* from lines l, lateral (
    select candidate_id, platform, state from members m
    where crawl_id = ${crawlId} and state = 'parked' and platform = l.platform and not_before <= now() and ${isUnheld}
    order by not_before limit ${ration}
  ) head
  where l.platform not in (${busyPlatforms})
    and (select 1 from cooldowns where name = '*.' || l.platform and until > now()) is null
  limit ${limit}`;

export interface QueueSurvey {
  /** Candidates that could be claimed now, counted up to a limit. */
  ready: number;
  /** Candidates in failed batches. */
  failed: number;
  /** Time until the next deferred candidate is due, if the queue holds nothing else. */
  nextDueMs: number | null;
}

export function surveyQueue(db: Db, crawlId: number, ration: number, limit: number): Promise<QueueSurvey> {
  return transact(db, async (tx) => {
    await preferIndexes(tx);
    const { rows } = await sql<QueueSurvey>`
      select
        (select count(*) from (${dueInQueue(crawlId, limit)}) q)
          + (select count(*) from (${dueInLines(crawlId, ration, limit)}) l)
          + (select count(*) from work w where batch_id in (${lapsedBatches(crawlId)}) and ${isMember(crawlId)}) as ready,
        (select count(*) from batches b join work w on w.batch_id = b.id
          where b.crawl_id = ${crawlId} and b.state = 'failed') as failed,
        (select ceil(extract(epoch from min(not_before) - now()) * 1000)::bigint from members
          where crawl_id = ${crawlId} and state = 'queued'
            and not exists (select from members where crawl_id = ${crawlId} and state = 'parked')
          having min(not_before) > now()) as "nextDueMs"`.execute(tx);
    return rows[0] as QueueSurvey;
  });
}

/** Whether the work row `w` is one of the crawl's candidates. */
export const isMember = (crawlId: number): RawBuilder<boolean> =>
  sql`(select true from members where candidate_id = w.candidate_id and crawl_id = ${crawlId})`;
