// Temporal goes on listing a dead worker for minutes, so workers also report here.
import { sql } from 'kysely';
import type { Db } from './database.ts';
import { inMs } from './fragments.ts';

export const REPORT_EVERY_MS = 2_000;
const ALIVE_FOR_MS = 3 * REPORT_EVERY_MS;

export async function reportWorker(db: Db, id: string, name: string): Promise<void> {
  await db
    .insertInto('workers')
    .values({ id, name, seen_at: sql`now()` })
    .onConflict((conflict) => conflict.column('id').doUpdateSet({ seen_at: sql`now()` }))
    .execute();
}

/** Also forgets any worker that died without saying so. */
export async function retireWorker(db: Db, id: string): Promise<void> {
  await db
    .deleteFrom('workers')
    .where((row) => row.or([row('id', '=', id), row('seen_at', '<', inMs(-ALIVE_FOR_MS))]))
    .execute();
}

export async function liveWorkers(db: Db): Promise<string[]> {
  const rows = await db.selectFrom('workers').select('name').where('seen_at', '>', inMs(-ALIVE_FOR_MS)).execute();
  return rows.map(({ name }) => name);
}
