import { sql } from 'kysely';
import type { Tx } from './database.ts';

// Any number will do, as long as nothing else in the database locks it.
const LEDGER_LOCK = 0x686f6d65;

/**
 * Admitting, claiming and settling take turns. Each is a few set-based statements for hundreds of rows, so the wait
 * is short, and in return counts are exact and overlapping crawls cannot deadlock. Take it after any row lock.
 */
export async function lockLedger(tx: Tx): Promise<void> {
  await preferIndexes(tx);
  await sql`select pg_advisory_xact_lock(${LEDGER_LOCK}::bigint)`.execute(tx);
}

/** The queue fills faster than its statistics follow, and a plan made for an empty table is ruinous on a full one. */
export async function preferIndexes(tx: Tx): Promise<void> {
  await sql`
    select set_config(name, 'off', true) from unnest(array['enable_seqscan', 'enable_bitmapscan', 'jit']) name
  `.execute(tx);
}
