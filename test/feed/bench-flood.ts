// What other readers wait while one client sends 100 costly requests at once: node test/feed/bench-flood.ts [SITES]
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { quantile, range } from '../bench/report.ts';
import { serveIndex } from '../bench/served-index.ts';

const SITES = Number(process.argv[2] ?? 200_000);
const AT_ONCE = 100;
const PAUSE_MS = 50;
const [FLOODER, READER] = ['192.0.2.1', '198.51.100.1'];
// Each request differs, so that no cache can answer it.
const FLOODS = {
  'narrow filters': (n) => `/random?count=100&source=none${n}&language=l1,l2`,
  'rare preferred languages': (n) => `/random?count=100&preferLanguage=none${n}`,
};

await using cleanup = new AsyncDisposableStack();
const index = await serveIndex(cleanup);
await index.addSites(1, SITES);
await index.pool.query('vacuum analyze');
const server = index.homescroll.start(['serve'], { env: { HOMESCROLL_TRUST_PROXY: '1' } });
const [, feedUrl] = await server.says(/Feed +(\S+)\n/);

async function get(path: string, address: string) {
  const began = performance.now();
  const response = await fetch(`${feedUrl}/api${path}`, { headers: { 'x-forwarded-for': address } });
  await response.arrayBuffer();
  return { status: response.status, ms: Math.round(performance.now() - began) };
}

/** Asks again and again until `period` ends. */
async function read(path: string, address: string, period: Promise<unknown>) {
  const over = period.then(() => true);
  const times = [];
  do {
    const { status, ms } = await get(path, address);
    assert.equal(status, 200);
    times.push(ms);
  } while (!(await Promise.race([over, sleep(PAUSE_MS)])));
  return `${quantile(times, 0.5)} / ${Math.max(...times)}`;
}

async function readersDuring(period: Promise<unknown>) {
  const [plain, beside, filtered] = await Promise.all([
    read('/random', READER, period),
    read('/random', FLOODER, period),
    read('/random?topic=topic2', READER, period),
  ]);
  return { plain, "plain, at the flood's address": beside, filtered };
}

await readersDuring(sleep(2_000));
const table = { none: await readersDuring(sleep(2_000)) };
for (const [name, pathOf] of Object.entries(FLOODS)) {
  const flood = Promise.all(range(AT_ONCE).map((n) => get(pathOf(n), FLOODER)));
  const readers = await readersDuring(flood);
  const statuses = Object.entries(Object.groupBy(await flood, ({ status }) => status));
  table[name] = {
    ...readers,
    'the flood got': statuses.map(([status, all]) => `${all.length} × ${status}`).join(', '),
  };
}
console.log(`${SITES} sites. Median / slowest milliseconds of three readers, during each flood:`);
console.table(table);
