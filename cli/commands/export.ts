import { join } from 'node:path';
import { isEmbeddable } from '../../activities/validate/frame-policy.ts';
import type { Db } from '../../db/database.ts';
import { allSites, allTallies } from '../../db/export.ts';
import { allCandidates } from '../../db/source-report.ts';
import { UserError } from '../launcher/user-error.js';
import { candidatesCsv } from '../output/candidates-csv.ts';
import { FLAT_FILES, render, type Site, TEXT_FORMATS } from '../output/export-formats.ts';
import { saveFiles } from '../output/save-files.ts';
import { printAll } from '../output/terminal.ts';
import { connectDatabase } from '../services/connect-database.ts';
import { readPublicUrl } from '../settings/api.ts';
import { readServiceSettings } from '../settings/services.ts';

export async function exportSites(options: {
  candidates?: boolean;
  format?: keyof typeof TEXT_FORMATS | 'flat';
  output?: string;
}): Promise<void> {
  const { candidates, format = candidates ? 'csv' : 'jsonl', output } = options;
  if (candidates && format !== 'csv') throw new UserError('Candidates are exported as CSV; leave out --format.');
  const feed = readPublicUrl();
  await using cleanup = new AsyncDisposableStack();
  const { db } = await connectDatabase(cleanup, readServiceSettings({ strictPorts: false }));

  if (format === 'flat') {
    const files = Object.entries(FLAT_FILES);
    await saveFiles(
      files.map(([name, file]) => ({ path: join(output ?? '.', name), text: render(file, allTallies(db)) })),
    );
  } else {
    const text = candidates ? candidatesCsv(allCandidates(db)) : render(TEXT_FORMATS[format], sites(db, feed));
    await (output ? saveFiles([{ path: output, text }]) : printAll(text));
  }
}

async function* sites(db: Db, feed: URL): AsyncIterable<Site[]> {
  for await (const page of allSites(db)) {
    yield page.map((site) => ({ ...site, embeddable: isEmbeddable(site.url, site.framePolicy, feed) }));
  }
}
