// What the search index has of a site.
import { type RawBuilder, sql } from 'kysely';
import type { Columns, Tx } from '../connection/database.ts';
import { wordsOf } from './words.ts';

export type Document = Columns<'sites', 'id' | 'title' | 'description' | 'url'> & Columns<'siteContents', 'text'>;

// As much as a crawl keeps. An import may bring more.
const MAX_CHARACTERS = 20_000;
// Postgres's limit.
const LAST_POSITION = 16_383;

/** `ids` is a query, or a list. */
export async function readDocuments(tx: Tx, ids: RawBuilder<unknown> | number[]): Promise<Document[]> {
  const { rows } = await sql<Document>`
    select id, title, description, url,
      coalesce((select left(text, ${MAX_CHARACTERS}) from site_contents where site_id = id), '') as text
    from sites where id = any(${Array.isArray(ids) ? ids : sql`array(${ids})`}) and lapse is distinct from 'opted-out'
    order by id`.execute(tx);
  return rows;
}

/** The texts that are searched, each with its weight in the ranking. */
export function fieldsOf({ title, description, url, text }: Document): [text: string, weight: 'A' | 'B' | ''][] {
  const host = /\/\/(?:www\.)?([^/:]*)/.exec(url)?.[1] ?? '';
  return [
    [title, 'A'],
    [host, 'A'],
    [description, 'B'],
    [text, ''],
  ];
}

/** Its terms with their positions, as the text of a tsvector. No term has a character that needs escaping. */
export function vectorOf(document: Document): string {
  const places = new Map<string, string>();
  let position = 0;
  function add(term: string | undefined, weight: string): void {
    if (!term) return;
    const earlier = places.get(term);
    places.set(term, (earlier ? `${earlier},` : `'${term}':`) + (weight ? position + weight : position));
  }
  for (const [text, weight] of fieldsOf(document)) {
    for (const word of wordsOf(text, 0, LAST_POSITION - position)) {
      position++;
      add(word.term, weight);
      add(word.alias, weight);
    }
    // No phrase runs from one field into the next.
    position++;
  }
  return [...places.values()].join(' ');
}
