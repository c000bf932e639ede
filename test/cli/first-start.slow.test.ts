import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { provide } from '../../cli/launcher/programs.js';
import { TEMPORAL } from '../../cli/services/programs.ts';
import { removeUnusedHistory } from '../../cli/services/temporal-history.ts';
import { bareMachine } from '../engines/bare-machine.ts';
import { createHomescroll, type Homescroll } from '../support/homescroll.ts';
import { family, killAll, stillAlive } from '../support/processes.ts';

let homescroll: Homescroll;
let history: string;
beforeEach(() => {
  homescroll = createHomescroll();
  history = join(homescroll.dataFolder, 'temporal/history.db');
  mkdirSync(join(history, '..'), { recursive: true });
});
afterEach(() => homescroll.dispose());

function writeHistory(statements: string) {
  using database = new DatabaseSync(history);
  database.exec(statements);
}

const drafts = () => readdirSync(homescroll.dataFolder).filter((name) => name.includes('.new'));
const expectToStart = async (env = {}) =>
  expect(await homescroll.json(['status', '--json'], { env })).toMatchObject([{ sites: 0, crawls: [] }]);

test.for([
  ['no tables', ''],
  [
    'some of its tables, and a namespace from a later try',
    'create table namespaces as select 1; create table executions (id)',
  ],
])('Temporal starts on a file that was left with %s', async ([, statements]) => {
  writeHistory(statements);
  await expectToStart();
});

test('a file that came into use without its tables for listing gets them, and keeps its workflows', async () => {
  const [{ workflowId }] = await homescroll.json([
    'crawl',
    homescroll.write('list.txt', ['a.test']),
    '--detach',
    '--json',
  ]);
  const tables = ['', '_fts_text', '_fts_keyword_list'].map((suffix) => `drop table executions_visibility${suffix};`);
  writeHistory(tables.join(''));
  expect(await homescroll.json(['status', '--json'])).toMatchObject([{ sites: 0 }]);
  const again = await homescroll.run(['crawl', join(homescroll.folder, 'list.txt'), '--detach']);
  expect(again.stderr).toContain(`Rejoining ${workflowId}`);
});

test.for([
  ['a workflow', () => writeHistory('create table executions as select 1')],
  ['only events', () => writeHistory('create table history_node as select 1')],
  ['damage', () => writeFileSync(history, 'not a database'.repeat(1_000))],
])('a file with %s is kept', ([, write]) => {
  write();
  const before = readFileSync(history);
  removeUnusedHistory(history);
  expect(readFileSync(history).equals(before)).toBe(true);
});

test.for([
  ['Postgres', 'with all its processes'],
  ['Postgres', 'and initdb lives on'],
  ['PGlite', 'with all its processes'],
])('%s starts after its first start is killed %s', async ([engine, how]) => {
  const env = engine === 'PGlite' ? bareMachine(homescroll, { temporal: await provide(TEMPORAL) }) : {};
  const first = homescroll.start(['status'], { env });
  const isUnderWay = (name) => engine === 'PGlite' || existsSync(join(homescroll.dataFolder, name, 'PG_VERSION'));
  await expect.poll(() => drafts().some(isUnderWay), { interval: 5 }).toBe(true);
  const pids = family(first.pid);
  killAll(how === 'and initdb lives on' ? pids.slice(0, 2) : pids);

  await expectToStart(env);
  expect(drafts()).toEqual([]);
  await expect.poll(() => stillAlive(pids)).toEqual([]);
});
