import { readList } from '../../activities/candidates/read-list.ts';
import { siteKey } from '../../activities/candidates/url-key.ts';
import { type ImportedSite, type ImportResult, importSites } from '../../db/import.ts';
import { openFlatFolder } from '../flat/folder.ts';
import { listNamed } from '../list-input.ts';
import { BadRows } from '../output/bad-rows.ts';
import { count, counted, say } from '../output/terminal.ts';
import { connectDatabase } from '../services/connect-database.ts';
import { readServiceSettings } from '../settings/services.ts';

export async function importList(file: string, options: { column?: string; tag?: string }): Promise<void> {
  const { column, tag = 'import' } = options;
  const services = readServiceSettings({ strictPorts: false });
  const folder = openFlatFolder(file);
  const { name, bytes } = await listNamed(folder?.sitesPath ?? file);
  const badRows = new BadRows();

  async function* sites(): AsyncIterable<ImportedSite[]> {
    for await (const chunk of readList(bytes, { name, column })) {
      badRows.add(chunk.badRows);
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
  const { rows, added, excluded, receptions } = await importSites(database, sites(), folder?.receptions);
  badRows.report(folder && `${name}, line`);
  if (excluded > 0) say(`Left out ${counted(excluded, 'row')} for sites that you or their owners have taken out.`);
  const repeats = rows - added - excluded;
  const rest = repeats > 0 ? `; ${count(repeats)} of the ${count(rows)} rows were repeats or already stored` : '';
  console.log(`Imported ${counted(added, 'site')}${rest}.`);
  if (folder) reportReceptions(receptions);
}

function reportReceptions({ scored, viewed, votedHere, unknown }: ImportResult['receptions']): void {
  if (unknown > 0) say(`Left out the votes or views of ${counted(unknown, 'site')} neither imported nor stored.`);
  if (votedHere > 0) say(`Kept the present score of ${counted(votedHere, 'site')} that readers have voted on here.`);
  console.log(`Restored the score of ${counted(scored, 'site')} and the views of ${count(viewed)}.`);
}
