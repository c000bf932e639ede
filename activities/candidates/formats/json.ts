import type { BadRow } from '../candidate.ts';
import { peek } from '../peek.ts';
import { type Columns, canonical, chooseColumns, namesAddresses } from './columns.ts';
import { type Entry, quote } from './entry.ts';
import { isComment, type Line } from './lines.ts';
import { rowEntries } from './row.ts';

interface JsonRecord {
  line: number;
  fields: Record<string, unknown>;
}

const SAMPLE_RECORDS = 200;
const MAX_FIELDS = 500;
const MAX_DEPTH = 50;

/** Reads JSON texts as the rows of a table whose columns are their keys. */
export async function* readJson(texts: AsyncIterable<(Line | BadRow)[]>, column?: string): AsyncIterable<Entry[]> {
  const [head, batches] = await peek(parseRecords(texts, column), SAMPLE_RECORDS);
  const sample = head
    .flat()
    .slice(0, SAMPLE_RECORDS)
    .filter((record) => 'fields' in record);
  const spellings = new Map(sample.flatMap(({ fields }) => Object.keys(fields)).map((name) => [canonical(name), name]));
  // Optional fields may first appear long after the sample.
  for (const name of ['source', 'sourceUrl']) if (!spellings.has(canonical(name))) spellings.set(canonical(name), name);
  const header = [...spellings.values()].slice(0, MAX_FIELDS);
  const positions = new Map(header.map((name, at) => [canonical(name), at]));
  const exact = new Map(header.map((name, at) => [name, at]));

  const cellsOf = ({ fields }: JsonRecord): string[] => {
    const cells: string[] = [];
    for (const name in fields) {
      const at = exact.get(name) ?? positions.get(canonical(name));
      if (at !== undefined) cells[at] = cellOf(fields[name]);
    }
    return cells;
  };

  let columns: Columns | undefined;
  for await (const batch of batches) {
    yield batch.flatMap((record) => {
      if ('problem' in record) return record;
      columns ??= chooseColumns(header, sample.map(cellsOf), column);
      return rowEntries(record.line, cellsOf(record), columns);
    });
  }
}

async function* parseRecords(
  texts: AsyncIterable<(Line | BadRow)[]>,
  column?: string,
): AsyncIterable<(JsonRecord | BadRow)[]> {
  const isWanted = (name: string): boolean => namesAddresses(name) || name === column;
  for await (const batch of texts) {
    yield batch.flatMap((row): (JsonRecord | BadRow)[] => {
      if ('problem' in row) return [row];
      const { line } = row;
      const text = row.text.trim().replace(/,$/, '');
      if (text === '' || isComment(text)) return [];
      try {
        return recordsIn(parseLeniently(text), isWanted).map((fields) => ({ line, fields }));
      } catch {
        return [{ line, problem: `not valid JSON (${quote(text)})` }];
      }
    });
  }
}

/** Python writes NaN for a missing number, and people leave commas and comments behind. */
function parseLeniently(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    const slip = /("[^"\\]*(?:\\.[^"\\]*)*"?)|(NaN|-?Infinity)|,(?=\s*[}\]])|\/\/.*/g;
    return JSON.parse(text.replace(slip, (_, string, number) => string ?? (number ? 'null' : '')));
  }
}

/** A value is one record, unless it is a wrapper such as {"sites": [...]} or a folder of bookmarks. */
function recordsIn(value: unknown, isWanted: (name: string) => boolean, depth = 0): Record<string, unknown>[] {
  if (!isObject(value)) return [{ url: value }];
  if ('url' in value || depth > MAX_DEPTH) return [value];
  const within = (values: unknown[]): Record<string, unknown>[] =>
    values.flatMap((inner) => recordsIn(inner, isWanted, depth + 1));

  if (Array.isArray(value.children)) return within(value.children);
  if (isObject(value.roots)) return within(Object.values(value.roots).filter(isObject));
  if (/^text\/x-moz-place-/.test(String(value.type))) return [];
  if (Object.entries(value).some(([name, field]) => isWanted(name) && !Array.isArray(field))) return [value];
  const lists = Object.entries(value).flatMap(([name, field]) =>
    Array.isArray(field) && (isWanted(name) || field.some((item) => isObject(item) || /^https?:/.test(item)))
      ? field
      : [],
  );
  return lists.length > 0 ? within(lists) : [value];
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

function cellOf(value: unknown): string {
  if (Array.isArray(value)) return value.filter((item) => typeof item === 'string').join(' ');
  return typeof value === 'string' || typeof value === 'number' ? String(value) : '';
}
