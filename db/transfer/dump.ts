import type pg from 'pg';
import { fieldsOf, RECORD_NAMES, RECORDS, type RecordName, type RecordType } from './records.ts';

// A site's text is up to 20 KB, so this is a few megabytes at a time.
const PAGE = 500;

/** Every record as a line of JSON, a page at a time. All are read from one snapshot, so a crawl may go on. */
export async function* dumpRecords(pool: pg.Pool): AsyncIterable<string[]> {
  const client = await pool.connect();
  try {
    await client.query(`
      begin isolation level repeatable read read only;
      set local timezone = 'UTC';
      set local extra_float_digits = 1;
      set local cursor_tuple_fraction = 1;
      set local statement_timeout = 0;
      set local idle_in_transaction_session_timeout = 0`);
    for (const name of RECORD_NAMES) {
      await client.query(`declare records no scroll cursor for ${selectRecords(name)}`);
      for (;;) {
        const { rows } = await client.query<{ line: string }>(`fetch ${PAGE} from records`);
        if (rows.length === 0) break;
        // A json column keeps any line ends that it was stored with.
        yield rows.map(({ line }) => line.replace(/[\r\n]/g, ' '));
      }
      await client.query('close records');
    }
  } finally {
    // Closing the connection ends the transaction, however far the reader got.
    client.release(true);
  }
}

function selectRecords(name: RecordName): string {
  const { table, rows = table, order }: RecordType = RECORDS[name];
  const values = fieldsOf(name).flatMap(([field, [column, { derivation }, exported = column]]) =>
    derivation ? [] : `${exported} as "${field}"`,
  );
  return `
    select row_to_json(record)::text as line
    from (select '${name}' as type, ${values.join(', ')} from ${rows} ${order ? `order by ${order}` : ''}) record`;
}
