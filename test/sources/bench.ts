// The cost of reading Hacker News profiles from a frontier of a million names. Run: node test/sources/bench.ts
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { planHarvest, takeStep } from '../../activities/sources/step.ts';
import { leaseService } from '../../cli/services/embedded.ts';
import { postgresUrl } from '../../cli/services/password.ts';
import { readSourceSettings } from '../../cli/settings/sources.ts';
import { openCrawl } from '../../db/crawls.ts';
import { openDatabase } from '../../db/database.ts';
import { migrate } from '../../db/migrate.ts';
import { fakeHn } from './fakes/hn.ts';
import { siteOf } from './fakes/server.ts';

const NAMES = 1_000_000;
const PROFILES = 20_000;

// The fake runs in a process of its own, so that its CPU is not counted.
if (process.send) process.send((await fakeHn(siteOf)).env);
else await measure();

async function measure() {
  await using cleanup = new AsyncDisposableStack();
  const fake = cleanup.adopt(fork(import.meta.filename), (it) => void it.kill());
  Object.assign(process.env, (await once(fake, 'message'))[0]);
  const folder = cleanup.adopt(mkdtempSync(join(tmpdir(), 'homescroll-bench-')), (it) =>
    rmSync(it, { recursive: true }),
  );
  const postgres = cleanup.use(await leaseService(folder, { service: 'postgres' }));
  const { db, pool } = cleanup.adopt(openDatabase(postgresUrl(folder, postgres.ports[0])), (it) => it.close());
  await migrate(db);
  await pool.query(`
    insert into frontier (source, list, key, rank, done)
    select 'hn', 'users', 'user' || n, 0, false from generate_series(1, ${NAMES}) n`);

  const settings = readSourceSettings();
  const id = await openCrawl(db, { workflowId: 'bench', firstRunId: 'bench', source: 'hn', label: 'hn' });
  const crawl = { id, source: 'hn', limit: PROFILES };
  await planHarvest(db, settings, crawl);
  const input = { db, settings, crawl, method: 'profiles', signal: new AbortController().signal };
  const [began, cpuBefore] = [performance.now(), process.cpuUsage()];
  let step = await takeStep(input, { page: 0, failures: 0 });
  while (step.ending.kind === 'wait') step = await takeStep(input, step);

  const { user, system } = process.cpuUsage(cpuBefore);
  console.log({
    profiles: step.profiles,
    seconds: Math.round((performance.now() - began) / 1000),
    profilesPerWorkerCpuSecond: Math.round(step.profiles / ((user + system) / 1e6)),
    peakMb: Math.round(process.resourceUsage().maxRSS / 1024),
    stepResultBytes: JSON.stringify(step).length,
  });
}
