import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { initialState } from '../../workflows/crawl/state.ts';
import { createHomescroll, type Homescroll, LAUNCHER, type Up } from '../support/homescroll.ts';
import { start } from '../support/processes.ts';
import { sharedServices } from '../support/services.ts';
import { html, startWeb, type Web } from '../support/web.ts';

let web: Web;
let homescroll: Homescroll;
let up: Up;

beforeAll(async () => {
  web = await startWeb();
  homescroll = createHomescroll({ ...web.env, ...(await sharedServices()) });
  up = await homescroll.up();
});
afterAll(async () => {
  await homescroll.dispose();
  web.close();
});

const crawl = (name: string) =>
  up.startCrawl({ source: 'file', path: homescroll.write(`${name}.txt`, [web.url(name)]) }, name);
const failureOf = async (handle) => (await handle.result().catch((error) => error)).cause?.message;

/** Makes the attempts to store a site fail with these SQLSTATEs, in turn. Returns how to count the attempts. */
async function failStoring(name: string, states: string[]) {
  await homescroll.query(`
    create sequence ${name};
    create function ${name}() returns trigger language plpgsql as $$
      declare state text := ('{${states}}'::text[])[nextval('${name}')];
      begin if state is not null then raise 'trouble %', state using errcode = state; end if; return new; end $$;
    create trigger ${name} after insert on sites for each row when (new.url like '%//${name}.%')
      execute function ${name}()`);
  return async () => (await homescroll.query(`select last_value from ${name}`))[0].last_value;
}

function serveList(name: string, answer) {
  web.routes.set(`127.0.0.1/${name}`, (_, response) => answer(response));
  return `http://127.0.0.1:${web.port}/${name}`;
}

describe.concurrent('an activity', () => {
  test('spends none of its tries on an outage', async ({ expect }) => {
    const attempts = await failStoring('away', ['57P03', '25006', 'XX000', 'XX000']);
    const handle = await crawl('away');
    expect(await handle.result()).toMatchObject({ accepted: 1, shards: { failed: 0 } });
    expect(await attempts()).toBe(5);
  });

  test('fails at its third real fault', async ({ expect }) => {
    const attempts = await failStoring('broken', ['XX000', '53100', 'XX000', 'XX001']);
    const handle = await crawl('broken');
    await expect.poll(() => handle.query('progress')).toMatchObject({ failures: [{ cause: 'trouble XX001' }] });
    expect(await attempts()).toBe(4);
  });
});

describe('under a history that is newer than the database', () => {
  test('a shard whose batch is missing fails with the cause, and the crawl goes on', async () => {
    const { reached, release } = web.holdAfter(0);
    const handle = await crawl('nobatch');
    await reached;
    const [{ crawl_id }] = await homescroll.query(`
      with batch as (
        delete from batches where crawl_id = (select id from crawls where workflow_id = 'nobatch') returning *
      ), rows as (delete from batch_items where batch_id in (select id from batch))
      select crawl_id from batch`);
    release();
    const shard = up.client.workflow.getHandle(`nobatch/shard-${crawl_id}.1`);
    expect(await failureOf(shard)).toMatch(/^Batch [\d.]+ is not in the database, which is older than Temporal's/);
    expect(await handle.result()).toMatchObject({ accepted: 1, shards: { failed: 1 } });
  });

  test.concurrent.for([
    ['is missing', 1_000_000],
    ['now belongs to another', 1],
  ])('a crawl whose row %s fails, and is not called done', async ([, id], { expect }) => {
    const state = initialState();
    const tuning = { batchSize: 1, batchesInFlight: 1, shardSize: 1, shardsInFlight: 1, shardsPerRun: 1 };
    const carried = {
      ...state,
      crawl: { id, source: 'file', label: 'lost', tuning },
      harvest: { ...state.harvest, done: true },
    };
    const options = { workflowId: `lost-${id}`, taskQueue: 'crawl', args: [{}, carried] };
    const handle = await up.client.workflow.start('crawlSource', options);
    expect(await failureOf(handle)).toMatch(`Crawl ${id} is not in the database`);
  });
});

describe.concurrent('a list at a URL', () => {
  test('is waited for through refusals and 503s, and the crawl says why', async ({ expect, onTestFinished }) => {
    let isUp = false;
    const server = createServer((_, response) => response.writeHead(isUp ? 200 : 503).end(web.url('late')));
    onTestFinished(() => void server.close());
    const { port } = await once(server.listen(0, '127.0.0.1'), 'listening').then(() => server.address());
    await once(server.close(), 'close');

    const handle = await up.startCrawl({ source: 'file', path: `http://127.0.0.1:${port}/list?key=secret` });
    const waitsFor = (message) =>
      expect
        .poll(() => handle.query('progress'))
        .toMatchObject({ state: 'waiting', message: expect.stringMatching(message) });
    await waitsFor(/\/list could not be fetched \(ECONNREFUSED\).* 60 s/);
    server.listen(port, '127.0.0.1');
    await waitsFor(/\/list could not be fetched \(HTTP 503\).* 10 minutes/);
    isUp = true;
    expect(await handle.result()).toMatchObject({ state: 'done', accepted: 1 });
  });

  test.for([
    [503, { 'retry-after': '7200' }, /\(HTTP 503\)\. Its server asks for 120 minutes/],
    [404, {}, /answered HTTP 404; check the address/],
  ])('fails the crawl at once on %i with %j', async ([status, headers, message], { expect }) => {
    const path = serveList(`at-once-${status}`, (response) => response.writeHead(status, headers).end());
    expect(await failureOf(await up.startCrawl({ source: 'file', path }))).toMatch(message);
  });

  test('fails the crawl when it has been waited for long enough', async ({ expect }) => {
    const input = { source: 'file', path: serveList('never', (response) => response.writeHead(502).end()) };
    const carried = initialState();
    carried.harvest.wait = { message: '', delayMs: 15_000, waitedMs: 584_500, patienceMs: 600_000 };
    const options = { workflowId: 'never', taskQueue: 'crawl', args: [input, carried] };
    expect(await failureOf(await up.client.workflow.start('crawlSource', options))).toMatch(
      /\/never could not be fetched \(HTTP 502\)\. It was tried for 10 minutes/,
    );
  });

  test.for([
    ['the same', 'a.example\nb.example\n', { code: 0, stdout: 'https://a.example/\nhttps://b.example/\n' }],
    ['changed', 'c.example\nb.example\n', { code: 1, stderr: expect.stringContaining('had changed') }],
    ['shorter', 'a.example\n', { code: 1, stderr: expect.stringContaining('had changed') }],
  ])('that breaks off, and comes back %s, on the command line', async ([name, text, ending], { expect }) => {
    const answers = [
      (response) => response.writeHead(503).end(),
      (response) => response.write('a.example\nb.ex', () => setTimeout(() => response.destroy(), 200)),
      (response) => response.end(text),
    ];
    const url = serveList(name.replace(' ', '-'), (response) => answers.shift()(response));
    const result = await homescroll.run(['candidates', url]);
    expect(result).toMatchObject(ending);
    expect(result.stderr).toContain('(HTTP 503). It will be tried again');
  });
});

test("an owner's tag is found although the page is dropped unconverted, and its staged body is lost", async () => {
  const tag = '<meta name="homescroll" content="noindex">';
  web.routes.set('tagged.test', (_, response) => html(response, tag, { 'x-robots-tag': 'noindex' }));
  await homescroll.query(`
    create function lose_body() returns trigger language plpgsql as $$ begin return null; end $$;
    create trigger lose_body before insert on staging for each row execute function lose_body()`);
  onTestFinished(() => homescroll.query('drop trigger lose_body on staging'));
  expect((await (await crawl('tagged')).result()).rejected).toEqual({ 'opted-out': 1 });
});

test('a list is read from a descriptor that the shell has opened', async () => {
  const list = homescroll.write('piped.txt', [web.url('piped')]);
  const script = 'exec "$0" "$1" crawl /dev/fd/5 --json 5< <(cat "$2")';
  const { code, stdout } = await start('bash', ['-c', script, process.execPath, LAUNCHER, list], {
    env: homescroll.env,
  }).ended;
  expect([code, JSON.parse(stdout).accepted]).toEqual([0, 1]);
});
