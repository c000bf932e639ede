// An export is first read whole into temporary tables, one for each type of record, which have the stored columns.
import { type QueryResult, sql } from 'kysely';
import type { Db, Tx } from '../database.ts';
import { storableJson } from '../fragments.ts';
import { fieldsOf, RECORD_NAMES, type RecordName } from './records.ts';

/** A checked record, with its derived fields. Other records refer to a site or a candidate by its `ref`. */
export type Incoming = Record<string, unknown> & { type: RecordName; line: number; ref?: number };

// Characters sent in one statement.
const BATCH_LENGTH = 1_000_000;

export const staged = (name: RecordName): string => `"staged_${name}"`;

export const columnsOf = (name: RecordName): string[] => fieldsOf(name).map(([, [column]]) => column);

/** As a subquery, so that it is looked up once and not for each row. */
export const sequenceOf = (table: string): string => `(select pg_get_serial_sequence('${table}', 'id')::regclass)`;

/** Runs SQL that holds no value from outside. */
export const run = <Row>(db: Db | Tx, text: string): Promise<QueryResult<Row>> => sql.raw<Row>(text).execute(db);

/** Returns the types of which there were records. */
export async function stageRecords(tx: Tx, chunks: AsyncIterable<Incoming[]>): Promise<Set<RecordName>> {
  await run(tx, RECORD_NAMES.map(createTable).join(';'));
  const batches = new Map<RecordName, { parts: string[]; length: number }>();
  // The next batch is read while the database takes in the last.
  let writing: Promise<unknown> = Promise.resolve();
  async function send(name: RecordName, parts: string[]): Promise<void> {
    await writing;
    writing = insert(tx, name, `[${parts.join()}]`);
    writing.catch(() => {});
  }

  for await (const chunk of chunks) {
    for (const [name, records] of Map.groupBy(chunk, ({ type }) => type)) {
      const batch = batches.get(name) ?? { parts: [], length: 0 };
      const json = storableJson(records).slice(1, -1);
      batches.set(name, batch);
      batch.parts.push(json);
      batch.length += json.length;
      if (batch.length < BATCH_LENGTH) continue;
      batch.length = 0;
      await send(name, batch.parts.splice(0));
    }
  }
  for (const [name, { parts }] of batches) await send(name, parts);
  await writing;
  await run(tx, `analyze ${RECORD_NAMES.map(staged).join()}`);
  return new Set(batches.keys());
}

function createTable(name: RecordName): string {
  const columns = fieldsOf(name).map(([, [column, { sqlType }]]) => `${column} ${sqlType}`);
  return `create temporary table ${staged(name)} (line bigint, ref bigint, ${columns.join()}) on commit drop`;
}

function insert(tx: Tx, name: RecordName, json: string): Promise<unknown> {
  const fields = fieldsOf(name).map(([field, [, { sqlType }]]) => `"${field}" ${sqlType}`);
  return sql`
    insert into ${sql.raw(staged(name))}
    select * from json_to_recordset(${json}::json) as record(line bigint, ref bigint, ${sql.raw(fields.join())})
  `.execute(tx);
}
