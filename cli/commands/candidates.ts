import { pipeline } from 'node:stream/promises';
import type { BadRow } from '../../activities/candidates/candidate.ts';
import { decodeText } from '../../activities/candidates/decode-text.ts';
import { extractLinks, MAX_BIO_LENGTH } from '../../activities/candidates/extract-links.ts';
import { readList } from '../../activities/candidates/read-list.ts';
import { unpack } from '../../activities/candidates/unpack.ts';
import { UserError } from '../launcher/user-error.js';
import { MAX_BAD_ROWS_SHOWN, openListArgument, reportBadRows } from '../list-input.ts';

/** Prints the URLs that a list, or with `text` a profile bio, gives: one a line, in order, without repeats. */
export async function candidates(file: string, options: { text?: boolean; column?: string }): Promise<void> {
  if (options.text && options.column !== undefined)
    throw new UserError('A bio has no columns; leave out --column or --text.');
  try {
    await pipeline(options.text ? linksOfBio(file) : urlsOfList(file, options.column), process.stdout, { end: false });
  } catch (error) {
    // A reader such as `head` has seen enough.
    if ((error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
  }
}

async function* linksOfBio(file: string): AsyncIterable<string> {
  let bio = '';
  for await (const piece of decodeText(unpack(openListArgument(file)))) {
    bio += piece;
    if (bio.length > MAX_BIO_LENGTH) {
      throw new UserError('A bio may have at most 100,000 characters; leave out --text to read this as a list.');
    }
  }
  for (const url of extractLinks(bio)) yield `${url}\n`;
}

async function* urlsOfList(file: string, column?: string): AsyncIterable<string> {
  const isNew = firstSightings();
  const badRows: BadRow[] = [];
  let badRowCount = 0;
  for await (const chunk of readList(openListArgument(file), { name: file, column })) {
    badRows.push(...chunk.badRows.slice(0, MAX_BAD_ROWS_SHOWN - badRows.length));
    badRowCount += chunk.badRows.length;
    yield chunk.candidates.map(({ url }) => (isNew(url) ? `${url}\n` : '')).join('');
  }
  reportBadRows(badRows, badRowCount);
}

/** One Set holds at most 16 million entries, so URLs are spread over several by their length. */
function firstSightings(): (url: string) => boolean {
  const seenByLength: Set<string>[] = [];
  return (url) => {
    seenByLength[url.length] ??= new Set();
    const seen = seenByLength[url.length] as Set<string>;
    return seen.size < seen.add(url).size;
  };
}
