// A batch's items on their way through the stages. Each write is one statement, which checks the attempt's lease.
import { type SelectQueryBuilder, sql } from 'kysely';
import type { LastStage, StageTally } from '../../workflows/types/crawl.ts';
import type { Columns, Db } from '../connection/database.ts';
import { among, anyOf, msUntil, records } from '../connection/fragments.ts';
import type { DB } from '../schema/tables.ts';
import { fence, type Lease, SupersededError } from './batches.ts';
import { coolingUntil } from './cooldowns.ts';

/** The candidate's last result was doubted. `cleared` means that canaries were answering when it was queued again. */
export type Doubt = NonNullable<DB['candidates']['doubt']>;

/** `host` and `platform` are the candidate's own, wherever it has led. `attempts` counts only those that failed. */
export interface BatchItem<StageResults>
  extends Columns<'candidates', 'id' | 'host' | 'platform' | 'attempts' | 'refreshes' | 'doubt'> {
  stage: LastStage;
  /** The address to fetch. */
  url: string;
  /** The frameset that led to `url`. */
  frameset?: string | null;
  /** What is left of the cooldown of its host or platform. */
  coolingMs: number;
  isRecheck?: boolean;
  /** For a recheck: the validators of a conditional request. */
  condition: { url: string; etag: string | null; lastModified: string | null } | null;
  stageResults: StageResults;
}

export interface Move<StageResults> {
  id: number;
  to: LastStage;
  /** Merged into the item's stage results. */
  stageResults?: StageResults;
  /** Its body, to be staged. */
  payload?: Uint8Array;
}

/** The most that one statement should read or write of staged bodies. */
export const MAX_PAYLOAD_BYTES = 4 * 1024 * 1024;

export async function readItems<StageResults>(
  db: Db,
  batchId: string,
  stage?: LastStage,
): Promise<BatchItem<StageResults>[]> {
  const { rows } = await sql<BatchItem<StageResults>>`
    select c.id, i.stage, split_part(coalesce(c.refresh_url, c.url), ' ', 1) as url,
      nullif(split_part(c.refresh_url, ' ', 2), '') as frameset, c.host, c.platform, c.attempts, c.refreshes, c.doubt,
      c.recheck_of is not null as is_recheck, i.stage_results, c.validators as condition, coalesce(${msUntil(coolingUntil)}, 0) as cooling_ms
    from batch_items i, lateral (select * from candidates where id = i.candidate_id limit 1) c
    where i.batch_id = ${batchId} ${stage ? sql`and i.stage = ${stage}` : sql``}
    order by c.id`.execute(db);
  return rows;
}

/** Quicker than `readItems`, for a stage that needs nothing of the candidates themselves. */
export function readStageResults<StageResults>(
  db: Db,
  batchId: string,
  stage: LastStage,
): Promise<{ id: number; stageResults: StageResults }[]> {
  return db
    .selectFrom('batchItems')
    .select(['candidateId as id', 'stageResults'])
    .where((row) => row.and({ batchId, stage }))
    .orderBy('id')
    .$castTo<{ id: number; stageResults: StageResults }>()
    .execute();
}

const payloadsOf = (db: Db, items: { id: number }[]): SelectQueryBuilder<DB, 'staging', { id: number }> =>
  db
    .selectFrom('staging')
    .select('candidateId as id')
    .where('candidateId', '=', anyOf(items.map(({ id }) => id)));

/** The size of each item's payload, by id, without reading it. */
export async function payloadSizes(db: Db, items: { id: number }[]): Promise<Map<number, number>> {
  if (items.length === 0) return new Map();
  const rows = await payloadsOf(db, items).select(sql<number>`octet_length(payload)`.as('bytes')).execute();
  return new Map(rows.map(({ id, bytes }) => [id, bytes]));
}

export async function readPayloads(db: Db, items: { id: number }[]): Promise<Map<number, Buffer>> {
  if (items.length === 0) return new Map();
  // Base64 is a third smaller on the wire than the hex in which bytea is sent.
  const rows = await payloadsOf(db, items).select(sql<string>`encode(payload, 'base64')`.as('payload')).execute();
  return new Map(rows.map(({ id, payload }) => [id, Buffer.from(payload, 'base64')]));
}

/** Moves items that are still at the stage `from` on to their next, with their results and payloads. */
export async function advance<StageResults>(
  db: Db,
  lease: Lease,
  from: LastStage,
  moves: Move<StageResults>[],
): Promise<void> {
  if (moves.length === 0) return;
  // The payloads travel as one binary parameter, which the statement cuts up again.
  const payloads = Buffer.concat(moves.flatMap(({ payload }) => payload ?? []));
  let end = 0;
  const rows = moves.map(({ id, to, stageResults = {}, payload }) => {
    end += payload?.length ?? 0;
    return { id, stage: to, stageResults, end, length: payload?.length };
  });

  const result = await sql`
    with fence as (${fence(lease)}),
    moves as materialized ${records(rows, 'id bigint, stage text, "stageResults" jsonb, "end" integer, length integer')},
    moved as (
      update batch_items i set stage = m.stage, stage_results = i.stage_results || m."stageResults" from moves m
      where ${among('i.candidate_id', 'moves')} and i.candidate_id = m.id
        and i.batch_id = (select id from fence) and i.stage = ${from}
      returning m.*
    ), staged as (
      insert into staging (candidate_id, payload)
      select id, substring(${payloads}::bytea from "end" - length + 1 for length) from moved where length is not null
      on conflict (candidate_id) do update set payload = excluded.payload
    )
    select from fence`.execute(db);
  if (result.rows.length === 0) throw new SupersededError(lease);
}

export async function countStages(db: Db, batchId: string): Promise<StageTally> {
  const rows = await db
    .selectFrom('batchItems')
    .select(['stage', db.fn.countAll<number>().as('count')])
    .where('batchId', '=', batchId)
    .groupBy('stage')
    .execute();
  return Object.fromEntries(rows.map(({ stage, count }) => [stage, count]));
}
