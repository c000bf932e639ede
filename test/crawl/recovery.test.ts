import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { family, killAll, start, stillAlive } from '../support/processes.ts';
import { IN_FLIGHT, midCrawl } from './mid-crawl.ts';

test('after kill -9 of everything, `homescroll up` alone ends the crawl with the right rows and counts', async (context) => {
  const { web, homescroll, up, release, expectWhole } = await midCrawl(context);
  // Staging is not logged, so a crash of Postgres and the worker together loses what is there.
  const staged = await homescroll.query('select host from staging join candidates on id = candidate_id');
  const pids = family(up.pid);
  killAll(pids);
  await context.expect.poll(() => stillAlive(pids)).toEqual([]);
  release();

  // As if their process ids had since gone to another program.
  const bystander = start('sleep', ['600']);
  context.onTestFinished(() => void bystander.signal('SIGKILL'));
  for (const file of ['postgres.pid', 'temporal.pid', 'postgres/postmaster.pid']) {
    const path = join(homescroll.dataFolder, file);
    writeFileSync(path, readFileSync(path, 'utf8').replace(/^\d+/, `${bystander.pid}`));
  }

  const again = await homescroll.up();
  await expectWhole(await again.client.workflow.getHandle('crawl').result());
  const requests = [...Map.groupBy(web.pageRequests(), ({ host }) => host)];
  const repeated = requests.filter(([host, all]) => all.length > 1 && !staged.some((it) => it.host === host));
  context.expect(repeated.length).toBeLessThanOrEqual(IN_FLIGHT);
  context.expect(Math.max(...requests.map(([, all]) => all.length))).toBe(2);
  context.expect(stillAlive([bystander.pid])).toHaveLength(1);
});
