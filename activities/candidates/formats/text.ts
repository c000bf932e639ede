import type { BadRow } from '../candidate.ts';
import { ListError } from '../list-error.ts';
import { addressesIn } from './addresses-in.ts';
import { canonical, namesAddresses } from './columns.ts';
import { type Entry, quote, toEntry } from './entry.ts';
import { isComment, type Line } from './lines.ts';

export const BULLET = /^\s*(?:[-*+•]|\d+[.)])\s+(?:\[[ xX]\]\s+)?/;

/** One address a line, perhaps with a bullet before it, a remark after it or a heading above. */
export async function* readText(lines: AsyncIterable<(Line | BadRow)[]>, column?: string): AsyncIterable<Entry[]> {
  let hasColumn = column === undefined || column === '1';
  for await (const batch of lines) {
    const entries: Entry[] = [];
    for (const line of batch) {
      if ('problem' in line) entries.push(line);
      if ('problem' in line || isComment(line.text) || /^[\s,;"=|-]*$/.test(line.text)) continue;
      const found = lineEntries(line);
      if (found.some((entry) => 'url' in entry)) {
        if (!hasColumn) throw noSuchColumn(column ?? '');
      } else if (column !== undefined && canonical(line.text) === canonical(column)) {
        hasColumn = true;
        continue;
      } else if (namesAddresses(line.text)) continue;
      for (const entry of found) entries.push(entry);
    }
    yield entries;
  }
}

export function noSuchColumn(column: string): ListError {
  return new ListError(
    `The list has no column ${quote(column)}, nor any others to choose from; leave that option out.`,
  );
}

function lineEntries({ line, text }: Line): Entry[] {
  const item = text.replace(BULLET, '').trim();
  if (!/\s|\]\(|[,;]https?:/.test(item)) {
    const entry = toEntry(line, item);
    if ('url' in entry || !/[,;]/.test(item)) return [entry];
  }
  const addresses = addressesIn(item.replace(/\s#.*/, ''));
  return (addresses.length > 0 ? addresses : [item]).map((address) => toEntry(line, address));
}
