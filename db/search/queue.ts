// A trigger queues each site whose text is written. A crawl indexes its sites in the same transaction, and those of an
// import or an upgrade are indexed in the background.
import { sql } from 'kysely';
import { type Db, type Tx, transact } from '../connection/database.ts';
import { anyOf, records } from '../connection/fragments.ts';
import { preferIndexes } from '../connection/planner.ts';
import { type Document, readDocuments, vectorOf } from './document.ts';

// Votes on these sites wait for the transaction, and the process's other work waits while their words are read.
const BATCH = 100;

/** Indexes those of the sites that are queued. The transaction must have locked them. */
export async function indexSites(tx: Tx, ids: number[]): Promise<void> {
  const queued = await dequeue(tx, ids);
  if (queued.length > 0) await saveWords(tx, await readDocuments(tx, queued));
}

/** For sites that the transaction has just stored, whose text need not be read back. */
export async function indexDocuments(tx: Tx, documents: Document[]): Promise<void> {
  const ids = documents.map(({ id }) => id);
  if ((await dequeue(tx, ids)).length > 0) await saveWords(tx, documents);
}

async function dequeue(tx: Tx, ids: number[]): Promise<number[]> {
  const queued = await tx.deleteFrom('searchQueue').where('siteId', '=', anyOf(ids)).returning('siteId').execute();
  return queued.map(({ siteId }) => siteId);
}

async function saveWords(tx: Tx, documents: Document[]): Promise<void> {
  const vectors = documents.map((document) => ({ id: document.id, words: vectorOf(document) }));
  await sql`
    insert into site_words as stored (site_id, heading, words, labels)
    select id, ts_filter(words, '{a,b}'), words, (select labels_of(language, kind, topics) from sites where id = given.id)
    from ${records(vectors, 'id bigint, words tsvector')} given
    on conflict (site_id) do update set heading = excluded.heading, words = excluded.words, labels = excluded.labels
    where (stored.words, stored.labels) <> (excluded.words, excluded.labels)`.execute(tx);
}

/** Indexes some of the queued sites, and says how many. Any number of processes may do so at once. */
export function indexQueued(db: Db): Promise<number> {
  return transact(db, async (tx) => {
    await preferIndexes(tx);
    // The lock on a site keeps a crawl or its owner's removal from changing it in the meantime.
    const { rows } = await sql<{ id: number }>`
      select site_id as id from search_queue q
      where exists (select from sites where id = q.site_id for share skip locked)
        or not exists (select from sites where id = q.site_id offset 0)
      order by site_id limit ${BATCH} for update skip locked`.execute(tx);
    const ids = rows.map(({ id }) => id);
    if (ids.length > 0) await indexSites(tx, ids);
    return ids.length;
  });
}

export async function countQueued(db: Db): Promise<number> {
  return (await db.selectFrom('searchQueue').select(db.fn.countAll<number>().as('count')).executeTakeFirstOrThrow())
    .count;
}
