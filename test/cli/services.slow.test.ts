import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, onTestFinished, test } from 'vitest';
import { createHomescroll, type Homescroll } from '../support/homescroll.ts';
import { family, killAll, stillAlive } from '../support/processes.ts';
import { sharedServices } from '../support/services.ts';
import { startWeb } from '../support/web.ts';

let homescroll: Homescroll;
beforeEach(() => {
  homescroll = createHomescroll();
});
afterEach(() => homescroll.dispose());

test('services stop when their last command is killed, and ones that outlive their supervisor are replaced', async () => {
  const up = await homescroll.up();
  const [, supervisor, ...orphans] = family(up.pid);
  killAll([supervisor]);
  await expect.poll(() => stillAlive(orphans)).toEqual([]);
  await expect.poll(async () => (await fetch(`${up.feedUrl}/healthz`)).status).toBe(200);

  const pids = family(up.pid);
  killAll([up.pid]);
  await expect.poll(() => stillAlive(pids)).toEqual([]);
});

test('with outside services, crawl starts none of its own but still brings a worker', async () => {
  const web = await startWeb();
  onTestFinished(web.close);
  const env = { ...web.env, ...(await sharedServices()) };
  const list = homescroll.write('list.txt', web.urls('site', 3));
  expect(await homescroll.json(['crawl', list, '--json'], { env })).toMatchObject([{ accepted: 3 }]);
  expect(existsSync(homescroll.dataFolder)).toBe(false);
});

test('crawl alone starts services for its own duration, and rejoins after Ctrl-C', async () => {
  const web = await startWeb();
  onTestFinished(web.close);
  const args = ['crawl', homescroll.write('list.txt', web.urls('site', 30)), '--json'];
  const { reached, release } = web.holdAfter(10);
  const first = homescroll.start(args, { env: web.env });
  await reached;
  const postgres = Number.parseInt(readFileSync(join(homescroll.dataFolder, 'postgres.pid'), 'utf8'), 10);
  first.signal('SIGINT');
  expect(await first.ended).toMatchObject({ code: 130, stderr: expect.stringContaining('is still open') });
  expect(stillAlive([postgres])).toEqual([]);

  release();
  const second = await homescroll.run(args, { env: web.env });
  expect(second.stderr).toContain('Rejoining');
  expect(JSON.parse(second.stdout)).toMatchObject({ candidates: 30, accepted: 30 });
  expect(web.pageRequests().length).toBeLessThanOrEqual(50);
});

test('a crawl that was cancelled with no worker running is finished by the next command that crawls it', async () => {
  const web = await startWeb();
  onTestFinished(web.close);
  const env = { ...web.env, ...(await sharedServices()) };
  const args = ['crawl', homescroll.write('list.txt', web.urls('site', 30)), '--json'];
  const { reached, release } = web.holdAfter(10);
  const first = homescroll.start(args, { env });
  await reached;
  first.signal('SIGINT');
  await first.ended;
  release();
  expect((await homescroll.run(['cancel'], { env })).stdout).toMatch(/^Cancelled crawl-list/);

  const second = await homescroll.run(args, { env });
  expect(second).toMatchObject({ code: 0, stderr: expect.stringContaining('which was cancelled, to end') });
  expect(JSON.parse(second.stdout)).toMatchObject({ state: 'done', candidates: 30, accepted: 30, pending: 0 });
});
