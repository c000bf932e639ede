import { createWriteStream } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { isEmbeddable } from '../../activities/validate/frame-policy.ts';
import { type Db, isDatabaseUnavailable } from '../../db/database.ts';
import { allSites } from '../../db/export.ts';
import { allCandidates } from '../../db/source-report.ts';
import { UserError } from '../launcher/user-error.js';
import { candidatesCsv } from '../output/candidates-csv.ts';
import { FLAT_FILES, render, type Site, TEXT_FORMATS } from '../output/export-formats.ts';
import { printAll, say } from '../output/terminal.ts';
import { connectDatabase } from '../services/connect.ts';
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
    for (const [name, file] of Object.entries(FLAT_FILES))
      await save(join(output ?? '.', name), render(file, sites(db, feed)));
  } else {
    const text = candidates ? candidatesCsv(allCandidates(db)) : render(TEXT_FORMATS[format], sites(db, feed));
    await (output ? save(output, text) : printAll(text));
  }
}

async function* sites(db: Db, feed: URL): AsyncIterable<Site[]> {
  for await (const page of allSites(db)) {
    yield page.map((site) => ({ ...site, embeddable: isEmbeddable(site.url, site.framePolicy, feed) }));
  }
}

/** Written under another name first, so that a failed export does not destroy an earlier one. */
async function save(path: string, text: AsyncIterable<string>): Promise<void> {
  const draft = `${path}.partial`;
  try {
    await mkdir(dirname(path), { recursive: true });
    await pipeline(text, createWriteStream(draft));
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (!syscall || isDatabaseUnavailable(error)) throw error;
    throw new UserError(`Cannot write ${path} (${code}); name another place with --output.`);
  }
  say(`Wrote ${path}.`);
}
