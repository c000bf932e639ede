// The disk space of the pages that a crawl keeps though it rejects them: node test/classify/bench-rejected.ts CORPUS
import { readCorpus } from '../../activities/classify/model/corpus.ts';
import { shippedModel } from '../../activities/classify/model/model.ts';
import { settleVerdict } from '../../activities/classify/settlements.ts';
import { triage } from '../../activities/classify/triage.ts';
import { keepRejectedPages } from '../../db/reclassify/rejected-pages.ts';
import { scratchDatabase } from '../support/scratch-database.ts';

const settlements = (await readCorpus(process.argv[2])).flatMap(({ url, conversion: { page } }, id) => {
  if (!page) return [];
  const visited = { url, page, responseMs: 100, framePolicy: null };
  return settleVerdict(id, visited, triage(visited, { model: shippedModel() }).verdict);
});

await using cleanup = new AsyncDisposableStack();
const { db, pool } = await scratchDatabase(cleanup);
await keepRejectedPages(db, settlements);
const { rows } = await pool.query(
  "select count(*) as pages, pg_total_relation_size('rejected_pages') / count(*) as bytes_each from rejected_pages",
);
console.table(rows);
