// Long lists, on their way into a crawl and into the index. Nothing is fetched.
import assert from 'node:assert/strict';
import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { createHomescroll } from '../../support/homescroll.ts';
import { startMeter } from '../meter.ts';
import { range } from '../report.ts';

/** The last of every ten rows repeats a site from far earlier, under another source. */
async function writeList(path: string, rows: number) {
  const row = (n: number) => {
    const [site, source] = n % 10 === 9 ? [10 * Math.floor(n / 20), 'arena'] : [n, 'hn'];
    return `https://site${site}.home.arpa/blog,${source},https://${source}.home.arpa/user?id=user${n}\n`;
  };
  function* text() {
    yield 'url,source,source_url\n';
    for (let first = 0; first < rows; first += 1_000)
      yield range(1_000)
        .map((n) => row(first + n))
        .join('');
  }
  await pipeline(text, createWriteStream(path));
  return { path, distinct: rows * 0.9 };
}

export async function load({ size = 4_500_000 }) {
  await using cleanup = new AsyncDisposableStack();
  const homescroll = cleanup.adopt(createHomescroll(), (it) => it.dispose());
  const { path, distinct } = await writeList(join(homescroll.folder, 'list.csv'), size);
  const up = await homescroll.up();

  const meter = startMeter(up.pid);
  const handle = await up.startCrawl({ source: 'file', path });
  // A pause holds the shards, and lets a list that has begun to load finish.
  while (!(await handle.query('progress')).crawlId) await sleep(20);
  await handle.signal('pause');
  while (!(await handle.query('progress')).harvest.done) await sleep(1_000);
  const { seconds, programs, samples } = meter.stop();

  const [stored] = await homescroll.query(
    'select (select count(*) from candidates) as candidates, (select count(*) from candidate_sources) as sources',
  );
  assert.deepEqual(stored, { candidates: distinct, sources: size });
  const megabytes = range(5).map((fifth) =>
    Math.round(samples[Math.floor(((fifth + 1) * (samples.length - 1)) / 5)].megabytes),
  );
  console.log(`${size} rows became ${distinct} candidates in ${seconds.toFixed(0)} s.`);
  console.log(`The worker's MB after each fifth: ${megabytes.join(', ')}. CPU-seconds:`, programs);
}

export async function importSites({ size = 1_000_000 }) {
  await using cleanup = new AsyncDisposableStack();
  const homescroll = cleanup.adopt(createHomescroll(), (it) => it.dispose());
  const { path, distinct } = await writeList(join(homescroll.folder, 'list.csv'), size);
  await homescroll.up();

  for (const turn of ['first', 'second']) {
    const began = performance.now();
    const { code, stderr } = await homescroll.run(['import', path]);
    const seconds = (performance.now() - began) / 1000;
    assert.equal(code, 0, stderr);
    const [stored] = await homescroll.query(
      'select (select count(*) from sites) as sites, (select count(*) from site_sources) as sources',
    );
    assert.deepEqual(stored, { sites: distinct, sources: size });
    console.log(`The ${turn} import of ${size} rows took ${seconds.toFixed(1)} s, and left ${distinct} sites.`);
  }
}
