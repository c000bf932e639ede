import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { createHomescroll } from '../support/homescroll.ts';
import { sharedServices } from '../support/services.ts';
import { startWeb } from '../support/web.ts';

test('a crawl that has only retries left says how many, and when', async () => {
  const web = await startWeb();
  const homescroll = createHomescroll({ ...web.env, ...(await sharedServices()), HOMESCROLL_RETRY_DELAYS: '3000' });
  onTestFinished(async () => {
    await homescroll.dispose();
    web.close();
  });
  web.routes.set('broken.test', (_, response) => response.writeHead(500).end());
  const crawl = homescroll.start(['crawl', homescroll.write('list.txt', [...web.urls('site', 9), web.url('broken')])]);

  await crawl.says(/will be tried again\. All other results are stored\. Ctrl-C leaves the retries/);
  await crawl.says(/9\/10 {2}1 to try again in (?:50|4\d)m \d+s/);
  expect(await homescroll.query('select from sites')).toHaveLength(9);
  // The launcher has started it again, under the same process id, with a bound on its memory.
  if (process.platform === 'linux')
    expect(readFileSync(`/proc/${crawl.pid}/cmdline`, 'utf8')).toContain('--max-semi-space-size');
});
