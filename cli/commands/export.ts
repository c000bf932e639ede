import { createWriteStream } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { isEmbeddable } from '../../activities/validate/frame-policy.ts';
import { type Db, isDatabaseUnavailable } from '../../db/database.ts';
import { allSites, allTallies } from '../../db/export.ts';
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
    const files = Object.entries(FLAT_FILES);
    await save(files.map(([name, file]) => ({ path: join(output ?? '.', name), text: render(file, allTallies(db)) })));
  } else {
    const text = candidates ? candidatesCsv(allCandidates(db)) : render(TEXT_FORMATS[format], sites(db, feed));
    await (output ? save([{ path: output, text }]) : printAll(text));
  }
}

async function* sites(db: Db, feed: URL): AsyncIterable<Site[]> {
  for await (const page of allSites(db)) {
    yield page.map((site) => ({ ...site, embeddable: isEmbeddable(site.url, site.framePolicy, feed) }));
  }
}

/** All are written under other names first, so that a failed export leaves an earlier one whole. */
async function save(files: { path: string; text: AsyncIterable<string> }[]): Promise<void> {
  const draftOf = (path: string): string => `${path}.partial`;
  try {
    for (const { path, text } of files) {
      await mkdir(dirname(path), { recursive: true });
      await pipeline(text, createWriteStream(draftOf(path)));
    }
    for (const { path } of files) await rename(draftOf(path), path);
  } catch (error) {
    await Promise.allSettled(files.map(({ path }) => rm(draftOf(path))));
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (!syscall || isDatabaseUnavailable(error)) throw error;
    const paths = files.map(({ path }) => path).join(', ');
    throw new UserError(`Cannot write ${paths} (${code}); name another place with --output.`);
  }
  for (const { path } of files) say(`Wrote ${path}.`);
}
