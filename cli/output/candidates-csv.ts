import type { ExportedCandidate } from '../../db/source-report.ts';

/** A list that `crawl` reads back with every tag and profile. */
export async function* candidatesCsv(pages: AsyncIterable<ExportedCandidate[]>): AsyncIterable<string> {
  yield 'url,source,source_url,status,reason\r\n';
  for await (const page of pages) {
    const rows = page.map(({ url, source, sourceUrl, status, reason }) => [
      url,
      source,
      sourceUrl,
      status,
      reason ?? '',
    ]);
    yield rows.map((cells) => `${cells.map(cell).join(',')}\r\n`).join('');
  }
}

/** A tag comes from a list, and a spreadsheet would run one that starts like a formula. */
const cell = (text: string): string =>
  /^[\w:/.?&=%~-]*$/.test(text) && !/^[=-]/.test(text)
    ? text
    : `"${text.replace(/^(?=\s*[=+\-@])/, "'").replaceAll('"', '""')}"`;
