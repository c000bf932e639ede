// CPU time of conversion and of the two models: node test/convert/bench.ts CORPUS/pages.jsonl.gz
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describeSite } from '../../activities/classify/describe/describe-site.ts';
import { shippedModel } from '../../activities/classify/model/model.ts';
import { convertPage } from '../../activities/convert/convert-page.ts';
import { ratePage } from '../../activities/quality/page-model.ts';

const ROUNDS = 9;

function report(name, items, work) {
  const rounds = Array.from({ length: ROUNDS }, () => {
    const before = process.cpuUsage();
    for (const item of items) work(item);
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1000 / items.length;
  });
  const median = rounds.sort((a, b) => a - b)[ROUNDS >> 1];
  console.log(`${name}: ${median.toFixed(2)} ms a page (${items.length} pages, median of ${ROUNDS} rounds)`);
}

const responses = gunzipSync(readFileSync(process.argv[2]))
  .toString()
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line))
  .map(({ url, html }) => ({
    url,
    status: 200,
    headers: { 'content-type': 'text/html; charset=utf-8' },
    body: Buffer.from(html),
  }));
const subjects = responses.map((it) => ({ url: it.url, page: convertPage(it).page })).filter(({ page }) => page);
const pages = subjects.map(({ page }) => page);
const accepted = subjects
  .filter(({ page }) => shippedModel().score(page) >= 0.5)
  .map((it) => ({ ...it.page, ...describeSite(it) }));

report('convert', responses, convertPage);
report('score', pages, shippedModel().score);
report('rate', accepted, ratePage);
