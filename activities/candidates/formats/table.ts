import type { BadRow } from '../candidate.ts';
import { canonical, chooseColumns, holdsAddress, namesAddresses } from './columns.ts';
import { DelimitedRows, type Row } from './delimited-rows.ts';
import type { Entry } from './entry.ts';
import type { Line } from './lines.ts';
import { rowEntries } from './row.ts';

/** How the start of a table is laid out. */
export interface Table {
  delimiter: string;
  header: Row | undefined;
  /** Whether the header has several names, of which one is known to stand for addresses. */
  isNamed: boolean;
  sample: Row[];
}

const DELIMITERS = ['\t', ',', ';', '|', ' '];
const MAX_TITLE_ROWS = 50;

/** The reading of a list's first lines that makes the best table, unless they read better as plain lines. */
export function findTable(lines: Line[], column?: string): Table | undefined {
  const scored = DELIMITERS.map((delimiter) => layOut(lines, delimiter, column)).map((table) => ({
    table,
    score: score(table),
  }));
  const best = scored.reduce((best, next) => (next.score > best.score ? next : best));
  return best.score > 0 ? best.table : undefined;
}

export async function* readTable(
  lines: AsyncIterable<(Line | BadRow)[]>,
  { delimiter, header, sample }: Table,
  column?: string,
): AsyncIterable<Entry[]> {
  const names = header?.cells ?? [];
  const columns = chooseColumns(
    names,
    sample.map(({ cells }) => cells),
    column,
  );
  const urlName = names[columns.url]?.trim();
  const rows = new DelimitedRows(delimiter);

  const toEntries = (batch: (Row | BadRow)[]): Entry[] => {
    const entries: Entry[] = [];
    for (const row of batch) {
      if ('problem' in row) entries.push(row);
      // Files joined end to end repeat their header.
      else if (row.line > (header?.line ?? 0) && !(urlName && row.cells[columns.url]?.trim() === urlName)) {
        for (const entry of rowEntries(row.line, row.cells, columns)) entries.push(entry);
      }
    }
    return entries;
  };
  for await (const batch of lines) yield toEntries(rows.read(batch, false));
  yield toEntries(rows.read([], true));
}

function layOut(lines: Line[], delimiter: string, column?: string): Table {
  const rows = new DelimitedRows(delimiter).read(lines, true).filter((row) => 'cells' in row);
  const header = findHeader(rows, column);
  const isNamed = header !== undefined && header.cells.length > 1 && header.cells.some(namesAddresses);
  return { delimiter, header, isNamed, sample: rows.filter(({ line }) => line > (header?.line ?? 0)) };
}

/** Title rows may stand above the header, and may even hold an address or a word such as "Websites". */
function findHeader(rows: Row[], column?: string): Row | undefined {
  const top = rows.slice(0, MAX_TITLE_ROWS);
  const hasAddress = ({ cells }: Row): boolean => cells.some(holdsAddress);
  const filled = ({ cells }: Row): number => cells.filter((cell) => cell.trim() !== '').length;
  const isName = (cell: string): boolean =>
    namesAddresses(cell) ||
    (column !== undefined && Number.isNaN(Number(column)) && canonical(cell) === canonical(column));

  const widest = Math.max(0, ...top.filter(hasAddress).map(filled));
  const firstData = top.findIndex((row) => hasAddress(row) && filled(row) === widest);
  const above = (firstData < 0 ? top : top.slice(0, firstData)).filter((row) => !hasAddress(row));
  const fullestFirst = above.toSorted((a, b) => filled(b) - filled(a));
  const named = fullestFirst.find((row) => row.cells.some(isName) && filled(row) >= Math.min(2, widest));
  // Unknown names are believed only above all the addresses; lower down they are a row that lacks one.
  return named ?? fullestFirst.find((row) => filled(row) > 1 && row.line < (top.find(hasAddress)?.line ?? Infinity));
}

/** Counts the rows that the delimiter splits cleanly. URLs may hold commas too, but not in most rows. */
function score({ delimiter, header, isNamed, sample }: Table): number {
  const width = header?.cells.length ?? 0;
  const withAddress = sample.filter(({ cells }) => cells.some(holdsAddress));
  const split = withAddress.filter(({ cells }) => cells.length > 1);
  if (delimiter === ' ' && !(isNamed && split.length > 0 && split.every(({ cells }) => cells.length === width)))
    return 0;

  const isRunOfAddresses = !header && sample.length === 1 && sample[0]?.cells.every(holdsAddress);
  const mentions = sample.filter(({ cells }) => cells.some((cell) => cell.includes('://'))).length;
  if (isRunOfAddresses || (!isNamed && split.length * 2 <= Math.max(withAddress.length, mentions))) return 0;
  const clean = split.filter(({ cells }) => cells.some((cell) => !/[,;| ]/.test(cell.trim()) && holdsAddress(cell)));
  return split.length + clean.length + (isNamed && delimiter !== ' ' ? sample.length + 1 : 0);
}
