// Pages that wait for the LLM, across batches and crawls. A lease is a token and a `not_before` in the future.
import { sql } from 'kysely';
import type { Db, Tx } from './database.ts';
import { inMs, records } from './fragments.ts';

export interface QueuedPage<Page> {
  id: number;
  page: Page;
  /** Calls that gave no verdict on it. */
  attempts: number;
}

export interface LlmLease {
  token: string;
  ms: number;
}

export async function enqueueForLlm(tx: Tx, pages: { id: number; page: object }[]): Promise<void> {
  if (pages.length === 0) return;
  await sql`insert into llm_queue (candidate_id, page) ${records(pages, 'id bigint, page json')}`.execute(tx);
}

/** Leases `size` of a crawl's pages. It settles for fewer only if one of them has waited `patienceMs`. */
export async function leasePages<Page>(
  db: Db,
  { crawlId, size, patienceMs }: { crawlId: number; size: number; patienceMs: number },
  lease: LlmLease,
): Promise<QueuedPage<Page>[]> {
  const { rows } = await sql<QueuedPage<Page>>`
    with due as materialized (
      select candidate_id, queued_at from llm_queue q
      where not_before <= now()
        and (select true from members where candidate_id = q.candidate_id and crawl_id = ${crawlId})
      order by not_before limit ${size} for update skip locked
    )
    update llm_queue set token = ${lease.token}, not_before = ${inMs(lease.ms)}
    where candidate_id = any(array(select candidate_id from due))
      and (select count(*) = ${size} or min(queued_at) <= ${inMs(-patienceMs)} from due)
    returning candidate_id as id, page, attempts`.execute(db);
  return rows;
}

export async function renewLease(db: Db, ids: number[], { token, ms }: LlmLease): Promise<void> {
  await sql`
    update llm_queue set not_before = ${inMs(ms)} where candidate_id = any(array(
      select candidate_id from llm_queue where candidate_id = any(${ids}) and token = ${token} for update skip locked
    ))`.execute(db);
}

export async function releasePages(
  db: Db,
  ids: number[],
  { token, delayMs, costsAttempt }: { token: string; delayMs: number; costsAttempt: boolean },
): Promise<void> {
  await sql`
    update llm_queue set token = null, not_before = ${inMs(delayMs)}, attempts = attempts + ${Number(costsAttempt)}
    where candidate_id = any(${ids}) and token = ${token}`.execute(db);
}

/** Removes the pages that are still leased under `token`, and returns their ids. */
export async function dequeuePages(tx: Tx, ids: number[], token: string): Promise<Set<number>> {
  const { rows } = await sql<{ id: number }>`
    delete from llm_queue where candidate_id = any(${ids}) and token = ${token} returning candidate_id as id
  `.execute(tx);
  return new Set(rows.map(({ id }) => id));
}
