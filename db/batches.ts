import { type RawBuilder, sql } from 'kysely';
import type { Db } from './database.ts';
import { inMs } from './fragments.ts';

/** Twice the heartbeat timeout, so that Temporal's retry of a stage normally comes before another batch steps in. */
export const LEASE_MS = 20_000;

/** One attempt's right to write to a batch. Tokens only rise, so a later attempt shuts out all earlier ones. */
export interface Hold {
  batchId: string;
  token: number;
}

export class SupersededError extends Error {
  override name = 'SupersededError';

  constructor({ batchId }: Hold) {
    super(`A later attempt has taken over batch ${batchId}.`);
  }
}

/** Starts an attempt, or renews its lease. */
export async function holdBatch(db: Db, hold: Hold): Promise<void> {
  const { numUpdatedRows } = await db
    .updateTable('batches')
    .set({ token: hold.token, lease_until: inMs(LEASE_MS), state: sql`replace(state, 'failed', 'open')` })
    .where('id', '=', hold.batchId)
    .where('token', '<=', hold.token)
    .executeTakeFirst();
  if (numUpdatedRows === 0n) throw new SupersededError(hold);
}

/** A query that gives the batch's row, locked, only while this attempt is the latest. */
export function fence({ batchId, token }: Hold): RawBuilder<{ id: string; tally: Record<string, number> | null }> {
  return sql`select id, tally from batches where id = ${batchId} and token = ${token} for update`;
}

/** Keeps the batch's rows from the rest of its crawl, so that whatever broke it breaks no other shard. */
export async function failBatch(db: Db, batchId: string): Promise<void> {
  await db
    .updateTable('batches')
    .set({ state: 'failed', lease_until: sql`now()`, token: sql`token + 1` })
    .where('id', '=', batchId)
    .where('state', '=', 'open')
    .execute();
}

/** Lets new batches take over the rows of a crawl's failed ones. */
export async function releaseFailedBatches(db: Db, crawlId: number): Promise<void> {
  await db
    .updateTable('batches')
    .set({ state: 'open' })
    .where('crawl_id', '=', crawlId)
    .where('state', '=', 'failed')
    .execute();
}
