import { sql } from 'kysely';
import type { Db } from '../database.ts';

/** True at most once a day for a site, so that readers cannot make the crawler a nuisance to it. */
export async function claimRecheck(db: Db, siteId: number): Promise<boolean> {
  const { rows } = await sql`
    insert into rechecks (site_id, asked_at) values (${siteId}, now())
    on conflict (site_id) do update set asked_at = now() where rechecks.asked_at < now() - interval '1 day'
    returning site_id`.execute(db);
  return rows.length > 0;
}

export async function siteUrl(db: Db, siteId: number): Promise<string | undefined> {
  return (await db.selectFrom('sites').select('url').where('id', '=', siteId).executeTakeFirst())?.url;
}

export async function saveFramePolicy(db: Db, siteId: number, policy: string | null): Promise<void> {
  await db.updateTable('sites').set({ frame_policy: policy }).where('id', '=', siteId).execute();
}
