// What releases leave behind: a folder of fixtures for each, written by record.ts.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';

export const FIXTURES = join(import.meta.dirname, 'fixtures');
export const FILES = { dump: 'database.sql.gz', histories: 'histories.json.gz', exports: 'exports.json.gz' };

export interface SavedRun {
  type: string;
  /** A history does not hold it, and the ids of children derive from it. */
  workflowId: string;
  history: object;
}

type Query = (text: string) => Promise<Record<string, string>[]>;

const read = (set: string, file: string) => gunzipSync(readFileSync(join(FIXTURES, set, file))).toString();

/** Oldest first, and `unreleased` last. */
export const savedSets = () =>
  readdirSync(FIXTURES)
    .filter((name) => !name.startsWith('.'))
    .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));

export const savedDump = (set: string) => read(set, FILES.dump);
export const savedRuns = (set: string): SavedRun[] => JSON.parse(read(set, FILES.histories));
/** The text of each file, by name. */
export const savedExports = (set: string): Record<string, string> => JSON.parse(read(set, FILES.exports));
export const exportedSites = (set: string) =>
  savedExports(set)
    ['sites.jsonl'].trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** Every row of every table, by table. A partitioned table counts as one. */
export async function readTables(query: Query): Promise<Record<string, object[]>> {
  const tables = await query(`
    select relname as name from pg_class
    where relnamespace = 'public'::regnamespace and relkind in ('r', 'p') and not relispartition`);
  const rows = await query(
    tables.map(({ name }) => `select '${name}' as name, jsonb_agg(t) as rows from ${name} t`).join(' union all '),
  );
  return Object.fromEntries(rows.map(({ name, rows }) => [name, rows ?? []]));
}
