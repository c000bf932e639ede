import { type Kysely, sql } from 'kysely';

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    -- Only bodies are staged now. An item that had a converted page there is fetched again.
    delete from staging where candidate_id in (
      select candidate_id from batch_items where stage = 'converted' or stage_results ? 'secondPage');

    -- A crash of Postgres empties it, and a missing body means fetch again. Most bodies then fit in their row.
    alter table staging set unlogged, set (toast_tuple_target = 8160);
  `.execute(db);
}
