// A short life of the real product, against fakes on loopback. It runs every workflow, and leaves rows in every table.
import { setTimeout as sleep } from 'node:timers/promises';
import { operatorOf, TOKEN } from '../admin/operator.ts';
import { failure, startLlm } from '../classify/fake-llm.ts';
import { prose } from '../classify/prose.ts';
import { startPublisher } from '../directories/publisher.ts';
import { fakeHn } from '../sources/fakes/hn.ts';
import { fakeX } from '../sources/fakes/x.ts';
import { createHomescroll } from '../support/homescroll.ts';
import { personalPage } from '../support/pages.ts';
import { html, startWeb } from '../support/web.ts';

export type Stage = Awaited<ReturnType<typeof setStage>>;

// The fewest verdicts that a lesson can be set to wait for.
const LESSON = 250;
const PATIENCE_MS = 30_000;

export async function setStage() {
  const [web, llm] = await Promise.all([startWeb(), startLlm()]);
  const [hn, x, lists] = await Promise.all([fakeHn(web.url), fakeX(web.url), startPublisher()]);
  lists.publish('webring', web.urls('member', 2).join('\n'));
  const homescroll = createHomescroll({
    ...web.env,
    ...hn.env,
    ...x.env,
    ...lists.env,
    HOMESCROLL_X_PAUSE_MS: '0',
    HOMESCROLL_ADMIN_TOKEN: TOKEN,
    HOMESCROLL_RATE_LIMIT: 'off',
    HOMESCROLL_CLASSIFIER: 'llm-only',
    LLM_BASE_URL: llm.url,
    LLM_LEARN_AFTER: `${LESSON}`,
  });
  const up = await homescroll.up();

  return {
    ...{ web, llm, x, homescroll, up },
    crawl: (name: string, urls: string[], options = {}) =>
      up.startCrawl({ source: 'file', path: homescroll.write(`${name}.txt`, urls), ...options }, name),
    untilRowIn: (rows: string) => until(rows, async () => (await homescroll.query(`select from ${rows}`)).length > 0),
    async command(...args: string[]) {
      const { code, stderr } = await homescroll.run(args);
      if (code !== 0) throw new Error(`homescroll ${args.join(' ')} exited with ${code}:\n${stderr}`);
    },
    async [Symbol.asyncDispose]() {
      // A request that is still held would keep the worker from stopping.
      for (const server of [web, llm, hn, x, lists]) server.close();
      await homescroll.dispose();
    },
  };
}

export async function play(stage: Stage) {
  for (const step of [
    crawlList,
    steerCrawls,
    failShard,
    learn,
    harvest,
    followLinks,
    mergeDuplicates,
    crawlAll,
    read,
    readFeeds,
    keepUp,
    reclassify,
    leaveWorkOpen,
  ]) {
    console.error(`${step.name}...`);
    await step(stage);
  }
}

/** Over several shards, and so through continue-as-new. */
async function crawlList({ web, crawl }: Stage) {
  const urls = ['liked', 'other', 'noframe', 'shop', 'gone', 'dead'].map((name) => web.url(name));
  const tuning = { batchSize: 2, shardSize: 4, shardsInFlight: 1, shardsPerRun: 1 };
  await (await crawl('list', urls, { tuning })).result();
}

/** A pause, a stall, a cancellation and a bad input. */
async function steerCrawls({ web, llm, up, crawl }: Stage) {
  const held = web.holdAfter(0);
  const steered = await crawl('steered', [unlikeAny(web, 'shop-steered')]);
  const reaches = (state: string) => until(state, async () => (await steered.query('progress')).state === state);
  await held.reached;
  await steered.signal('pause');
  await reaches('paused');
  llm.reply = () => failure(402, 'Out of credit.');
  held.release();
  await steered.signal('resume');
  await reaches('stalled');
  llm.reply = () => undefined;
  await steered.signal('retryFailed');
  await steered.signal('resume', { llmBudget: 5 });
  await steered.result();

  const heldAgain = web.holdAfter(0);
  const cancelled = await crawl('cancelled', [web.url('gone-cancelled')]);
  await heldAgain.reached;
  await cancelled.cancel();
  heldAgain.release();
  const refused = await up.startCrawl({ source: 'nowhere' }, 'refused');
  await Promise.allSettled([cancelled.result(), refused.result()]);
}

async function failShard({ web, homescroll, crawl }: Stage) {
  await homescroll.query('alter table llm_queue add constraint fault check (false) not valid');
  const failing = await crawl('failing', [unlikeAny(web, 'shop-failing')]);
  await until('a failed shard', async () => (await failing.query('progress')).failures.length > 0);
  await homescroll.query('alter table llm_queue drop constraint fault');
  await failing.signal('retryFailed');
  await failing.result();
}

/** From verdicts that are all alike, so that no model is adopted, whose weights would fill the dump. */
async function learn({ web, crawl, untilRowIn }: Stage) {
  const urls = Array.from({ length: LESSON }, (_, n) => unlikeAny(web, `shop${n}`));
  await (await crawl('lesson', urls)).result();
  await untilRowIn('trainings');
}

/** A source that gives more than the limit, and a scheduled one that charges and makes us wait. */
async function harvest({ x, up, command, untilRowIn }: Stage) {
  await (await up.startCrawl({ source: 'hn', limit: 1 }, 'crawl-hn')).result();
  x.once(/following/, { status: 429, headers: { 'retry-after': '1' }, body: {} });
  await command('schedule', 'on', 'x', 'embed', '--limit', '2');
  await untilRowIn("crawls where source = 'x'");
  await up.client.workflow.getHandle('crawl-x').result();
}

async function followLinks({ web, up, homescroll, command }: Stage) {
  const link = (url: string, text: string) => `<a href="${url}">${text}</a>`;
  const links = link('/blogroll/', 'Blogroll') + link(web.url('liked'), 'A site that I like');
  web.routes.set('ring.test', (_, response) => html(response, personalPage('ring') + links));
  web.routes.set('ring.test/blogroll/', (_, response) => html(response, link(web.url('friend'), 'A friend')));
  await command('crawl', homescroll.write('ring.txt', [web.url('ring')]));
  await (await up.startCrawl({ source: 'links' }, 'crawl-links')).result();
}

/** A post beside its homepage, and one whose homepage is not stored. */
async function mergeDuplicates({ web, crawl }: Stage) {
  const posts = ['diary', 'lone'].map((name) => {
    web.routes.set(`${name}.test/2021/03/post/`, (_, response) => html(response, personalPage(`${name}.test`)));
    return `${web.url(name)}2021/03/post/`;
  });
  await (await crawl('duplicates', [web.url('diary'), ...posts])).result();
}

/** Some of its sources have no fake here and never answer, so it is cancelled. */
async function crawlAll({ up, untilRowIn }: Stage) {
  const all = await up.startCrawl({ source: 'all', limit: 1 }, 'crawl-all');
  await untilRowIn("crawls where source = 'directories'");
  await up.client.workflow.getHandle('crawl-directories').result();
  await all.cancel();
  await all.result().catch(() => {});
  for (const id of (await all.query('progress')).current) {
    await up.client.workflow
      .getHandle(id)
      .result()
      .catch(() => {});
  }
}

async function read({ web, up, homescroll, untilRowIn }: Stage) {
  const idOf = async (name: string) =>
    (await homescroll.query('select id from sites where url = $1', [web.url(name)]))[0].id;
  const [liked, other] = [await idOf('liked'), await idOf('other')];
  const call = (method: string, path: string, body = {}) =>
    fetch(`${up.feedUrl}/api${path}`, { method, body: JSON.stringify(body) });
  await call('POST', '/views', { siteId: liked });
  await call('POST', '/votes', { siteId: liked, value: 1 });
  await call('PUT', `/saves/${liked}`);
  await call('POST', '/reports', { siteId: other, reason: 'broken' });
  await call('POST', '/submissions', { url: web.url('liked') });
  await untilRowIn("crawls where source = 'recheck'");
  await up.client.workflow.getHandle(`recheck-${other}`).result();
}

/** By its schedule, and then through continue-as-new. */
async function readFeeds({ web, up, homescroll, command, untilRowIn }: Stage) {
  const item = '<item><title>A post</title><link>/post/</link><pubDate>2024-03-05T12:00:00Z</pubDate></item>';
  web.routes.set('liked.test/feed', (_, response) => response.end(`<rss><channel>${item}</channel></rss>`));
  await homescroll.query("update sites set feed_url = url || 'feed' where url = $1", [web.url('liked')]);
  await command('schedule', 'on', 'feeds');
  await untilRowIn('posts');
  await up.client.workflow.getHandle('read-feeds').result();
  await homescroll.query("update feeds set due_at = now() + interval '1.5 seconds', token = gen_random_uuid()");
  const tuning = { shiftMs: 1, shiftsPerRun: 1 };
  await up.client.workflow.execute('readFeeds', { workflowId: 'short-shifts', taskQueue: 'crawl', args: [{ tuning }] });
}

/** What the operator and a site's owner do. */
async function keepUp({ web, up, homescroll, command, untilRowIn }: Stage) {
  await command('import', homescroll.write('trusted.csv', ['url,source', `${web.url('trusted')},friends`]));
  web.routes.set('trusted.test', (_, response) => response.writeHead(301, { location: web.url('moved') }).end());
  await command('recheck', web.url('trusted'));
  await command('block', 'spam.test');
  await command('schedule', 'off', 'retry');
  await up.client.workflow.execute('pruneRows', { workflowId: 'prune', taskQueue: 'crawl' });
  await up.client.workflow.execute('refreshQuality', { workflowId: 'quality', taskQueue: 'crawl' });
  const appeal = new URLSearchParams({ url: web.url('shop'), note: 'I make all of it myself.' });
  await fetch(`${up.feedUrl}/crawler/review`, { method: 'POST', body: appeal });
  await operatorOf(up.feedUrl).decide(web.url('shop'), 'personal', crypto.randomUUID());

  const welcome = `<meta name="homescroll" content="index">`;
  web.routes.set('gone.test', (_, response) => html(response, personalPage('gone').replace('<title>', `${welcome}$&`)));
  await fetch(`${up.feedUrl}/crawler`, { method: 'POST', body: new URLSearchParams({ url: web.url('gone') }) });
  await untilRowIn("sites where url like '%//gone.%'");
}

/** One that the LLM finishes, and one that ends at its budget. */
async function reclassify(stage: Stage) {
  for (const llmBudget of [1e-9, 1]) {
    await forgetVerdict(stage, 'other');
    await (await stage.up.startCrawl({ source: 'reclassify', llmBudget }, `reclassify-${llmBudget}`)).result();
  }
}

/** As if the site had been crawled with no LLM, and the built-in model had been unsure of it. */
async function forgetVerdict({ web, homescroll }: Stage, name: string) {
  await homescroll.query(
    `with site as (update sites set classified_by = 'model:earlier', personal_score = 0.6 where url = $1 returning id)
    update site_contents set markdown = $2 where site_id = (select id from site)`,
    [web.url(name), prose(name)],
  );
}

/** An upgrade finds work under way, in tables that are otherwise empty. */
async function leaveWorkOpen(stage: Stage) {
  const { web, llm, up, homescroll, crawl, command, untilRowIn } = stage;
  await untilRowIn('embeddings_1 where not exists (select from embedding_queue)');
  const embedding = up.client.workflow.getHandle('embed-sites');
  await embedding.cancel();
  await until('embedding to stop', async () => {
    const running = (await operatorOf(up.feedUrl).get('/metrics')).match(/running\{activity="embedQueued"\} (\d+)/);
    return running[1] === '0';
  });
  await (await crawl('unembedded', [web.url('late')])).result();

  web.routes.set('busy.test', (_, response) => response.writeHead(429, { 'retry-after': '300' }).end());
  await crawl('deferred', [web.url('busy')]);
  await untilRowIn('cooldowns');

  const tenants = Array.from({ length: 5 }, (_, n) => `user${n}.down`);
  for (const name of tenants) web.routes.set(`${name}.test`, (_, response) => response.writeHead(502).end());
  await (
    await crawl(
      'outage',
      tenants.map((name) => web.url(name)),
    )
  ).result();
  await untilRowIn('outages');

  llm.reply = () => new Promise(() => {});
  await crawl('judging', [unlikeAny(web, 'unjudged')]);
  await untilRowIn('llm_calls');
  await forgetVerdict(stage, 'noframe');
  await command('reclassify', '--detach');
  await untilRowIn('reclassify_queue where queued_as is not null');

  web.routes.set('hanging.test', () => {});
  await crawl('fetching', [web.url('fetched'), web.url('hanging')]);
  await untilRowIn('staging');

  // Frozen, the worker leaves all that as it is, and a list waits for it.
  up.signal('SIGSTOP');
  await command('crawl', homescroll.write('waiting.txt', [web.url('waiting')]), '--detach');
  await homescroll.query('insert into search_queue select min(id) from sites on conflict do nothing');
  await homescroll.query('insert into quality_queue select min(id) from sites on conflict do nothing');
  await homescroll.query('insert into merge_queue select min(id) from sites; insert into stale_keys default values');
}

/** A page that needs a verdict of its own. */
function unlikeAny(web: Stage['web'], name: string) {
  web.routes.set(`${name}.test`, (_, response) => html(response, `<title>Notes</title><p>${prose(name, 20)}`));
  return web.url(name);
}

async function until(what: string, isSo: () => Promise<boolean>) {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await isSo())) {
    if (Date.now() > deadline) throw new Error(`Waited in vain for ${what}.`);
    await sleep(100);
  }
}
