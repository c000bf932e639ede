import { sql } from 'kysely';
import type { Db } from '../database.ts';

export interface NewSubmission {
  visitor: string;
  url: string;
  candidateKey: string;
  siteKey: string;
}

export interface SubmissionRow {
  id: string;
  url: string;
  submittedAt: Date;
  /** Set once the address has led to a site, even one that another address found first. */
  siteId: number | null;
  /** The operator has called its site not personal. */
  overruled: boolean;
  rejected: boolean;
  reason: string | null;
}

const MAX_LISTED = 50;

/** Submitting an address again gives the same id. */
export async function addSubmission(db: Db, { visitor, url, candidateKey, siteKey }: NewSubmission): Promise<string> {
  const { id } = await db
    .insertInto('submissions')
    .values({ visitor, url, candidate_key: candidateKey, site_key: siteKey })
    .onConflict((conflict) => conflict.columns(['visitor', 'candidate_key']).doUpdateSet({ url }))
    .returning('id')
    .executeTakeFirstOrThrow();
  return id;
}

export async function deleteSubmission(db: Db, id: string): Promise<void> {
  await db.deleteFrom('submissions').where('id', '=', id).execute();
}

export async function readSubmissions(db: Db, by: 'id' | 'visitor', value: string): Promise<SubmissionRow[]> {
  const { rows } = await sql<SubmissionRow>`
    select b.id, b.url, submitted_at as "submittedAt", c.reason, coalesce(c.status = 'rejected', false) as rejected,
      s.id as "siteId", s.decision is false as overruled
    from submissions b left join candidates c on c.key = b.candidate_key
      left join sites s on s.id = coalesce(c.site_id, (select id from sites where key = b.site_key))
    where ${sql.ref(`b.${by}`)} = ${value} order by submitted_at desc limit ${MAX_LISTED}`.execute(db);
  return rows;
}
