import type { BadRow } from '../../activities/candidates/candidate.ts';
import { readList } from '../../activities/candidates/read-list.ts';
import { siteKey } from '../../activities/candidates/url-key.ts';
import { type ImportedSite, importSites } from '../../db/import.ts';
import { listNamed } from '../crawls/start.ts';
import { MAX_BAD_ROWS_SHOWN, reportBadRows } from '../list-input.ts';
import { count, counted, say } from '../output/terminal.ts';
import { connectDatabase } from '../services/connect.ts';
import { readServiceSettings } from '../settings/services.ts';

export async function importList(file: string, options: { column?: string; tag?: string }): Promise<void> {
  const { column, tag = 'import' } = options;
  const services = readServiceSettings({ strictPorts: false });
  const { name, bytes } = await listNamed(file);
  const badRows: BadRow[] = [];
  let badRowCount = 0;

  async function* sites(): AsyncIterable<ImportedSite[]> {
    for await (const chunk of readList(bytes, { name, column })) {
      badRows.push(...chunk.badRows.slice(0, MAX_BAD_ROWS_SHOWN - badRows.length));
      badRowCount += chunk.badRows.length;
      yield chunk.candidates.map(({ url, source = tag, sourceUrl }) => ({
        key: siteKey(new URL(url)),
        url,
        source,
        sourceUrl,
      }));
    }
  }

  await using cleanup = new AsyncDisposableStack();
  const database = await connectDatabase(cleanup, services);
  const { rows, added, excluded } = await importSites(database, sites());
  reportBadRows(badRows, badRowCount);
  if (excluded > 0) say(`Left out ${counted(excluded, 'row')} that you have blocked or an owner has removed.`);
  const repeats = rows - added - excluded;
  const rest = repeats > 0 ? `; ${count(repeats)} of the ${count(rows)} rows were repeats or already stored` : '';
  console.log(`Imported ${counted(added, 'site')}${rest}.`);
}
