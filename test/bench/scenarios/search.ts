// Search over sites of 120 words each.
import assert from 'node:assert/strict';
import { serveIndex } from '../served-index.ts';

// Most differ from one request to the next, so that no one query is all that is cached.
const QUERIES = {
  'a word on nearly every page': (n) => `w${1 + (n % 3)}`,
  'three such words': () => 'w1+w2+w3',
  'a word on one page in ten': (n) => `w${60 + n}`,
  'two such words': (n) => `w${60 + n}+w${200 - n}`,
  'a phrase of common words': (n) => `"w${20 + (n % 30)}+w${50 - (n % 20)}"`,
  'a rare word': (n) => `w${10_000 + n}`,
  'a common word, with narrow filters': (n) => `w${1 + (n % 3)}&topic=topic20&kind=kind5`,
};

export async function search({ size = 1_000_000 }) {
  await using cleanup = new AsyncDisposableStack();
  const index = await serveIndex(cleanup);
  await index.addSites(1, size);
  await index.inSlices(
    1,
    size,
    `insert into site_contents (site_id, markdown, text, signals, links)
     select id, '', words(120), '{}', '{}' from sites where id between $1 and $2`,
  );
  await index.pool.query('vacuum analyze');
  await index.pool.query('checkpoint');

  const table = {};
  for (const [name, query] of Object.entries(QUERIES)) table[name] = await index.time((n) => `/search?q=${query(n)}`);
  console.log(`${size} sites. Milliseconds:`);
  console.table(table);
  for (const [name, { sites }] of Object.entries(table)) assert(sites > 0, `Nothing was found for ${name}.`);
}
