import { Parser } from 'htmlparser2';
import { type Entry, toEntry, toEntryOrFeed } from './entry.ts';
import { MAX_ROW_LENGTH, rowTooLong } from './lines.ts';

/** The outlines of an OPML file, or the links of a bookmarks file or any other HTML page. */
export async function* readMarkup(pieces: AsyncIterable<string>, kind: 'opml' | 'html'): AsyncIterable<Entry[]> {
  const entries: Entry[] = [];
  let line = 1;
  let tagLine = 1;
  let isWhole = kind === 'html';

  const parser = new Parser(
    {
      onopentagname: () => {
        tagLine = line;
      },
      onopentag: (name, attributes) => {
        const entry = kind === 'opml' ? outlineEntry(tagLine, name, attributes) : linkEntry(tagLine, name, attributes);
        if (entry) entries.push(entry);
      },
      onclosetag: (name, isImplied) => {
        if (/(?:^|:)opml$/.test(name) && !isImplied) isWhole = true;
      },
    },
    { xmlMode: kind === 'opml', lowerCaseTags: true, lowerCaseAttributeNames: true },
  );

  let written = 0;
  for await (const piece of pieces) {
    // A line at a time, since the parser does not count them.
    for (const text of piece.split(/(?<=\n)/)) {
      parser.write(text);
      written += text.length;
      // The parser holds an unclosed tag or comment in memory for as long as it lasts.
      if (written - parser.endIndex > MAX_ROW_LENGTH) {
        entries.push(rowTooLong(tagLine));
        parser.reset();
        written = 0;
        isWhole = true;
      }
      if (text.endsWith('\n')) line++;
    }
    yield entries.splice(0);
  }
  parser.end();
  if (!isWhole) entries.push({ line: tagLine, problem: 'the file ends before </opml>, so some of it may be missing' });
  yield entries;
}

function outlineEntry(line: number, name: string, attributes: Record<string, string>): Entry | undefined {
  if (!/(?:^|:)outline$/.test(name)) return undefined;
  const { htmlurl, url, xmlurl, type = '' } = attributes;
  const isFolder = (htmlurl ?? url ?? xmlurl) === undefined && !/^(?:rss|atom|link)$/i.test(type);
  return isFolder ? undefined : toEntryOrFeed(line, htmlurl || url || '', xmlurl ?? '');
}

function linkEntry(line: number, name: string, { href = '' }: Record<string, string>): Entry | undefined {
  const leavesThePage = /^\s*(?:[a-z][a-z\d+-]*:|\/\/|www\.)/i.test(href);
  return name === 'a' && leavesThePage ? toEntry(line, href) : undefined;
}
