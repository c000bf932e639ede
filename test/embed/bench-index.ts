// What storing text and vectors costs in the database's CPU, and how many of the exact ten nearest the index finds.
// node test/embed/bench-index.ts CORPUS [SITES]
import { readCorpus } from '../../activities/classify/model/corpus.ts';
import { hashedVector } from '../../activities/embed/hashed.ts';
import { SIMILAR_BREADTH } from '../../api/routes/finding.ts';
import { adoptModel, neighbours, saveVectors } from '../../db/embeddings.ts';
import { scratchDatabase } from '../api/scratch-database.ts';

const count = Number(process.argv[3] ?? 10_000);
const QUERIES = 50;
const BATCH = 100;

const pages = (await readCorpus(process.argv[2])).flatMap(({ personal, conversion }) =>
  personal && conversion.kind === 'page' ? conversion.page.text : [],
);
await using cleanup = new AsyncDisposableStack();
const { db, pool, cpuMs } = await scratchDatabase(cleanup);
await pool.query(
  `insert into sites (key, url, source) select gen_random_uuid(), 'https://site' || n || '.test/', 'list'
   from generate_series(1, $1) n`,
  [count],
);

async function cpuOf(work) {
  const began = cpuMs();
  await work();
  return cpuMs() - began;
}

const storing = await cpuOf(() =>
  pool.query(
    `insert into site_contents select id, '', text, '{}', '{}' from unnest($1::text[]) with ordinality p (text, id)`,
    [pages],
  ),
);
console.log(`Storing and indexing a page's text: ${(storing / pages.length).toFixed(2)} ms`);

// Each site is a passage from each of six pages, so that none has a near twin.
const below = (limit) => Math.floor(Math.random() * limit);
const passage = () => {
  const text = pages[below(pages.length)];
  const start = below(Math.max(1, text.length - 300));
  return text.slice(start, start + 300);
};
const modelId = await adoptModel(db, 'bench');
let indexing = 0;
for (let first = 1; first <= count; first += BATCH) {
  const sites = Array.from({ length: BATCH }, (_, n) => ({
    id: first + n,
    vector: hashedVector({ title: '', description: '', text: Array.from({ length: 6 }, passage).join(' ') }),
  }));
  indexing += await cpuOf(() => saveVectors(db, modelId, sites));
}
console.log(`Storing and indexing a vector: ${(indexing / count).toFixed(1)} ms`);

const times = [];
let found = 0;
for (let siteId = 1; siteId <= QUERIES; siteId++) {
  // Adding 0 keeps the index out of it.
  const exact = await pool.query(
    `select site_id from embeddings_${modelId} where site_id <> $1
     order by (embedding <#> (select embedding from embeddings_${modelId} where site_id = $1)) + 0 limit 10`,
    [siteId],
  );
  const query = { siteId, scope: { minScore: 0, minPersonalScore: 0 }, limit: 10, breadth: SIMILAR_BREADTH };
  times.push(
    await cpuOf(async () => {
      const ids = await neighbours(db, modelId, query);
      found += exact.rows.filter((row) => ids.includes(row.site_id)).length;
    }),
  );
}
const p95 = times.sort((a, b) => a - b)[Math.floor(QUERIES * 0.95)];
console.log(`Among ${count} sites: ${(10 * found) / QUERIES}% of the ten nearest found, p95 ${p95.toFixed(0)} ms`);
