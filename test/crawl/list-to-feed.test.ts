import { expect, onTestFinished, test } from 'vitest';
import { launchBrowser } from '../support/browser.ts';
import { createHomescroll } from '../support/homescroll.ts';
import { startWeb } from '../support/web.ts';

test('the stock Temporal CLI crawls a CSV, the Web UI shows it, and a reader scrolls through the sites and votes', async () => {
  const web = await startWeb();
  const homescroll = createHomescroll(web.env);
  const [up, browser] = await Promise.all([homescroll.up(), launchBrowser()]);
  onTestFinished(async () => {
    await browser.close();
    await homescroll.dispose();
    web.close();
  });
  const rows = ['ann', 'bo', 'cy', 'noframe', 'shop', 'dead'].map((name) => `${web.url(name)},hn`);
  const input = JSON.stringify({ source: 'file', path: homescroll.write('list.csv', ['url,source', ...rows]) });

  const { reached, release } = web.holdAfter(0);
  const started = await up.temporal([
    'workflow',
    'start',
    '--type',
    'crawlSource',
    '--task-queue',
    'crawl',
    '--input',
    input,
  ]);
  const [, workflowId] = /WorkflowId +(\S+)/.exec(started.stdout);
  await reached;
  const handle = up.client.workflow.getHandle(workflowId);
  const metadata = () => handle.query('__temporal_workflow_metadata');
  await expect
    .poll(async () => (await metadata()).currentDetails)
    .toMatch(/list\.csv.* is crawling.* of 6 candidates/s);
  const page = await browser.newPage();
  await page.goto(`${up.uiUrl}/namespaces/default/workflows/${encodeURIComponent(`${workflowId}/shard-1.1`)}`);
  await page.getByText('Fetch 6 of 6 in batch 1.1.1').first().waitFor({ timeout: 90_000 });
  release();
  expect(await handle.result()).toMatchObject({ candidates: 6, accepted: 4 });

  await page.goto(up.feedUrl);
  const frame = page.locator('iframe[data-shown]');
  const heading = () => frame.contentFrame().getByRole('heading').textContent();
  const seen = [await heading()];
  for (const advance of [
    () => page.keyboard.press('ArrowRight'),
    () => page.getByRole('button', { name: 'Next', exact: true }).click(),
  ]) {
    await advance();
    await expect.poll(heading).not.toBe(seen.at(-1));
    seen.push(await heading());
  }
  expect(seen.toSorted()).toEqual(['ann', 'bo', 'cy'].map((name) => `Hi, I'm the person behind ${name}.test`));
  expect(await frame.getAttribute('sandbox')).not.toContain('top-navigation');

  await page.keyboard.press('ArrowLeft');
  await expect.poll(heading).toBe(seen[1]);
  await page.getByRole('button', { name: /^Upvote/ }).click();
  const voted = [{ url: await frame.getAttribute('src'), score: 1 }];
  await expect.poll(() => homescroll.query('select url, score from sites where score <> 0')).toEqual(voted);
});
