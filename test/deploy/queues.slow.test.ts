import { expect, test } from 'vitest';
import { startLlm } from '../classify/fake-llm.ts';
import { migratedDatabase } from '../support/database.ts';
import { createHomescroll } from '../support/homescroll.ts';
import { sharedTemporal } from '../support/services.ts';
import { startWeb } from '../support/web.ts';

test('workers that are split by queue finish a crawl, and each does only its own work', async () => {
  await using cleanup = new AsyncDisposableStack();
  const [web, llm, database, temporal] = await Promise.all([
    startWeb(),
    startLlm(),
    migratedDatabase(),
    sharedTemporal(),
  ]);
  for (const server of [web, llm, database]) cleanup.defer(async () => void (await server.close()));
  const homescroll = createHomescroll({
    ...web.env,
    DATABASE_URL: database.url,
    ...temporal,
    OPENROUTER_BASE_URL: llm.url,
    HOMESCROLL_CLASSIFIER: 'llm-only',
    HOMESCROLL_EMBEDDING: 'off',
  });
  cleanup.defer(() => homescroll.dispose());
  const startWorker = (queue: string) =>
    homescroll.start(['worker', '--queue', queue], { env: { OPENROUTER_API_KEY: queue } }).says(/worker is ready/);

  await startWorker('crawl');
  const list = homescroll.write('list.txt', [web.url('ann'), web.url('shop')]);
  const crawling = homescroll.run(['crawl', list], { env: { OPENROUTER_API_KEY: 'command' } });
  await expect.poll(() => database.query('select from llm_queue')).toHaveLength(2);
  await startWorker('llm');

  expect(await crawling).toMatchObject({ code: 0 });
  expect(await database.query('select url from sites')).toEqual([{ url: web.url('ann') }]);
  expect(new Set(llm.calls.map(({ headers }) => headers.authorization))).toEqual(new Set(['Bearer llm']));
  expect(await database.query('select queues from workers order by 1')).toEqual([
    { queues: ['crawl'] },
    { queues: ['llm'] },
  ]);
});
