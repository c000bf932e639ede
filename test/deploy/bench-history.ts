// The disk that Temporal's history takes. Batches are a hundredth of their size, which changes nothing in a history.
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { setTimeout as sleep } from 'node:timers/promises';
import { createHomescroll } from '../support/homescroll.ts';
import { startWeb } from '../support/web.ts';

const web = await startWeb();
const homescroll = createHomescroll({ ...web.env, HOMESCROLL_TIMEOUT_MS: '120000' });
function bytes() {
  using history = new DatabaseSync(join(homescroll.dataFolder, 'temporal/history.db'), { readOnly: true });
  return history.prepare('select page_count * page_size as n from pragma_page_count, pragma_page_size').get().n;
}

try {
  const up = await homescroll.up();
  const [before, began] = [bytes(), Date.now()];
  const path = homescroll.write('list.txt', web.urls('site', 3_000));
  const crawl = await up.startCrawl({ source: 'file', path, tuning: { batchSize: 10, shardSize: 100 } });
  const { shards } = await crawl.result();
  const [kb, seconds] = [Math.round((bytes() - before) / 1000), Math.round((Date.now() - began) / 1000)];
  console.log(`${kb} KB for what stands for 300,000 candidates, in ${shards.completed} shards and ${seconds} s`);

  const { reached, release } = web.holdAfter(0);
  const open = await up.startCrawl({ source: 'file', path: homescroll.write('held.txt', [web.url('held')]) });
  await reached;
  const sizeAfter = async (ms: number) => (await sleep(ms).then(() => open.describe())).historySize;
  const [first, second] = [await sizeAfter(10_000), await sizeAfter(60_000)];
  console.log(`${Math.round(((second - first) * 1440) / 1e6)} MB of events for each day that a crawl is running`);
  release();
} finally {
  await homescroll.dispose();
  web.close();
}
