// Times the API over HTTP, on generated sites in a throwaway database.
// node test/api/bench.ts [SITES] [SITES WITH TEXT]
import { once } from 'node:events';
import { pino } from 'pino';
import { createApp } from '../../api/app.ts';
import { readApiSettings } from '../../cli/settings/api.ts';
import { scratchDatabase } from './scratch-database.ts';

const [sites = 200_000, withText = sites] = process.argv.slice(2).map(Number);
const REQUESTS = 60;

await using cleanup = new AsyncDisposableStack();
const { db, pool, cpuMs } = await scratchDatabase(cleanup);

// Words follow Zipf's law: w1 is on nearly every page, w100 on one in ten, w10000 on one in a thousand.
await pool.query(`
  create function words(integer) returns text language sql volatile
    return (select string_agg('w' || floor(100000 ^ random()), ' ') from generate_series(1, $1));
  insert into sites (key, url, source, title, language, kind, topics, frame_policy)
  select gen_random_uuid(), 'https://site' || n || '.test/', 'source' || floor(50 ^ random()), words(4),
    'l' || floor(50 ^ random()), 'kind' || floor(10 ^ random()), array['topic' || floor(30 ^ random())],
    case when random() < 0.2 then '''none''' end
  from generate_series(1, ${sites}) n;
  insert into imported_sources select id, source from sites;
  insert into site_contents select id, '', words(120), '{}', '{}' from sites where id <= ${withText}`);
await pool.query('vacuum analyze');

const settings = { ...readApiSettings(0), requestsPerMinute: undefined };
const server = (await createApp({ db, settings, log: pino() })).listen(0, '127.0.0.1');
cleanup.defer(() => server.close().closeAllConnections());
await once(server, 'listening');
const api = `http://127.0.0.1:${server.address().port}/api`;

const viewed = await fetch(`${api}/views`, { method: 'POST', body: '{"siteId":1}' });
const headers = { cookie: viewed.headers.get('set-cookie').split(';')[0] };
await pool.query('insert into seen select visitor, id from seen, sites where id > 1 order by random() limit 5000');

console.log(`${sites} sites, ${withText} with text, 5,000 seen. Milliseconds:`);
// Until the JavaScript has been compiled, it is that which is measured.
for (let n = 0; n < 300; n++) await (await fetch(`${api}/random`)).json();
const table = {};
for (const path of [
  '/random',
  '/random?preferLanguage=l1',
  '/random?topic=topic2&language=l1,l2',
  '/random?source=source9',
  '/random?topic=topic20&kind=kind5&language=l3',
  '/random?topic=none',
  '/search?q=w1',
  '/search?q=w1+w2+w3',
  '/search?q="w40+w50"',
  '/search?q=w100',
  '/search?q=w10000',
  '/search?q=w1&topic=topic20&kind=kind5',
  '/facets',
]) {
  const times = [];
  const cpuBefore = cpuMs();
  let body = {};
  while (times.length < REQUESTS) {
    const began = performance.now();
    body = await (await fetch(api + path, { headers })).json();
    times.push(Number((performance.now() - began).toFixed(1)));
    if (body.error) throw new Error(body.error.message);
  }
  const sorted = times.toSorted((a, b) => a - b);
  table[path] = {
    first: times[0],
    fastest: sorted[0],
    median: sorted[REQUESTS / 2],
    p95: sorted[Math.floor(REQUESTS * 0.95)],
    'mean database CPU': Number(((cpuMs() - cpuBefore) / REQUESTS).toFixed(1)),
    sites: body.sites?.length,
  };
}
console.table(table);
