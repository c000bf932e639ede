import type { BadRow } from '../activities/candidates/candidate.ts';
import { openList } from '../activities/candidates/open-list.ts';

/** Enough to show what is wrong with a list without burying everything else. */
export const MAX_BAD_ROWS_SHOWN = 100;

/** The bytes of a list named on the command line: a path, an http(s) URL, or "-" for standard input. */
export function openListArgument(argument: string): AsyncIterable<Uint8Array> {
  return argument === '-' ? process.stdin : openList(argument);
}

/** Reports the first of a list's bad rows, and their number, on standard error. Silent when there are none. */
export function reportBadRows(rows: BadRow[], total: number, rowName = 'line'): void {
  if (total === 0) return;
  const lines = rows.slice(0, MAX_BAD_ROWS_SHOWN).map(({ line, problem }) => `${rowName} ${line}: ${problem}\n`);
  const count = `${total.toLocaleString('en')} bad ${total === 1 ? 'row' : 'rows'}`;
  const shown = lines.length < total ? `; the first ${lines.length} are above` : '';
  process.stderr.write(`${lines.join('')}Skipped ${count}${shown}.\n`);
}
