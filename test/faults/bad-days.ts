// Troubles that are ours or a platform's, and not the sites'. Each is met by a new index at default settings, and
// must cost no site. The benchmark runs them at full size, and the tests smaller and only until the crawl has noticed.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { createHomescroll } from '../support/homescroll.ts';
import { html } from '../support/web.ts';
import { addressOf, type FickleWeb, paddedPage, SHARED_ADDRESS, slowLink, startFickleWeb } from './fickle-web.ts';
import { startDnsmasq, startForwarder } from './resolvers.ts';

export interface Options {
  isFullSize: boolean;
  /** The services to use, in place of a data folder's own. */
  env?: Record<string, string>;
}

type Day = Awaited<ReturnType<typeof beginDay>>;

export const PORTAL = (host: string) =>
  `<title>Hotel Wi-Fi</title><h1>Welcome, guest</h1><p>Please accept our terms of service to go on to ${host}. Our
  network is offered to customers as it is. Session ${Math.random().toString(36)}.</p><form><button>Connect</button></form>`;

export async function beginDay(cleanup: AsyncDisposableStack, web: FickleWeb, { isFullSize, env }: Options, more = {}) {
  const homescroll = cleanup.adopt(
    createHomescroll({ ...web.env, HOMESCROLL_RETRY_DELAYS: '', HOMESCROLL_EMBEDDING: 'off', ...env, ...more }),
    (it) => it.dispose(),
  );
  const up = await homescroll.up();
  const start = (urls: string[]) =>
    up.startCrawl({ source: 'file', path: homescroll.write(`${crypto.randomUUID()}.txt`, urls) });
  const stored = async () => (await homescroll.query('select url from sites')).map(({ url }) => url).sort();

  /** Crawls `urls`, calls `mend` after `seconds` (or once the crawl waits), and insists that every one is stored. */
  async function crawl(urls: string[], seconds?: number, mend?: () => unknown) {
    const before = await stored();
    const began = performance.now();
    const handle = await start(urls);
    let hasEnded = false;
    const ended = handle.result().finally(() => {
      hasEnded = true;
    });
    const messages = new Set<string>();
    let isBroken = mend !== undefined;
    while (!hasEnded) {
      const { state, message } = await handle.query<{ state: string; message?: string }>('progress');
      if (state === 'waiting') messages.add(message);
      const isNoticed = state === 'waiting' && /all fail|Every site|resolver/.test(message);
      if (isBroken && (isFullSize ? performance.now() - began > seconds * 1000 : isNoticed)) {
        isBroken = false;
        await mend();
      }
      await sleep(250);
    }
    const { accepted, rejected } = await ended;
    assert.deepEqual({ accepted, rejected }, { accepted: urls.length, rejected: {} });
    assert.deepEqual(await stored(), [...before, ...urls].sort());
    assert(!isBroken, 'The crawl ended before the fault did.');
    return { sites: accepted, seconds: Math.round((performance.now() - began) / 1000), messages: [...messages] };
  }
  return {
    web,
    homescroll,
    up,
    start,
    stored,
    crawl,
    size: (full: number, small: number) => (isFullSize ? full : small),
  };
}

const day =
  (play: (day: Day) => ReturnType<Day['crawl']>, { standardPorts = false, settings = (_: Options) => ({}) } = {}) =>
  async (options: Options) => {
    await using cleanup = new AsyncDisposableStack();
    const web = cleanup.use(await startFickleWeb({ standardPorts }));
    const result = await play(await beginDay(cleanup, web, options, settings(options)));
    return { ...result, requests: web.requests.length };
  };

const slowLinkDay = (inTurn: boolean) =>
  day(
    async ({ web, crawl, size }) => {
      using link = slowLink(2_000_000, inTurn);
      web.fault = (host, { url }, response) => url === '/' && link.send(response, paddedPage(host, 100_000));
      return await crawl(web.urls('site#', size(1_500, 250)));
    },
    // With a shorter deadline, fewer pages overrun the link.
    { settings: ({ isFullSize }) => (isFullSize ? {} : { HOMESCROLL_TIMEOUT_MS: '4000' }) },
  );

export const BAD_DAYS = {
  'pages of 100 KB share a link of 2 MB/s': slowLinkDay(false),
  'the same, sent one after another': slowLinkDay(true),

  'handshakes stall for 8 s while HTTP answers': day(
    ({ web, crawl, size }) => {
      web.beforeHandshake = () => sleep(8_000);
      return crawl(web.urls('site#', size(200, 20)));
    },
    { standardPorts: true },
  ),

  'HTTPS is cut off for 30 s while HTTP answers': day(
    ({ web, crawl, size }) => {
      web.beforeHandshake = (socket) =>
        socket.resume().end('HTTP/1.1 400 Bad Request\r\n\r\n').destroySoon() ?? sleep(50);
      return crawl(web.urls('site#', size(200, 20)), 30, () => {
        web.beforeHandshake = () => {};
      });
    },
    { standardPorts: true },
  ),

  'the resolver denies every name for 30 s': day(({ web, crawl, size }) => {
    web.dns.answer = () => 'nxdomain';
    return crawl(web.urls('site#', size(200, 20)), 30, () => {
      web.dns.answer = addressOf;
    });
  }),

  'a captive portal answers for every name for 30 s': day(({ web, crawl, size }) => {
    web.dns.answer = () => [SHARED_ADDRESS];
    web.fault = (host, { socket }, response) => socket.localAddress === SHARED_ADDRESS && html(response, PORTAL(host));
    return crawl(web.urls('site#', size(200, 20), 'http'), 30, () => {
      web.dns.answer = addressOf;
    });
  }),

  'a portal spares robots.txt, or sends its guests on, for 30 s': day(({ web, crawl, size }) => {
    const [login] = web.urls('login#', 1, 'http');
    const refresh = `<meta http-equiv="refresh" content="0; url=${login}">`;
    web.fault = (host, { url }, response) =>
      url === '/' && html(response, /^site\d*[02468]\./.test(host) ? refresh : PORTAL(host));
    return crawl(web.urls('site#', size(200, 20), 'http'), 30, () => {
      web.fault = undefined;
    });
  }),

  'a platform answers 502 for 150 s': day(({ web, crawl, stored, size }) => {
    web.fault = (host, _, response) => host.includes('.platform.') && response.writeHead(502).end();
    const [tenants, others] = [web.urls('user#.platform', size(200, 30)), web.urls('site#', size(200, 30))];
    return crawl([...tenants, ...others], 150, async () => {
      assert.deepEqual(await stored(), others.toSorted(), 'The rest must go on.');
      assert(web.requests.filter(({ host }) => host.includes('.platform.')).length < 2 * tenants.length);
      web.fault = undefined;
    });
  }),

  async 'the resolver allows only so many queries at once'(options: Options) {
    await using cleanup = new AsyncDisposableStack();
    const web = cleanup.use(await startFickleWeb());
    const forwarder = cleanup.use(await startForwarder(web.dns.server, 200, options.isFullSize ? undefined : 20));
    const { server } = options.isFullSize ? cleanup.use(await startDnsmasq(forwarder.server)) : forwarder;
    const { crawl, size, homescroll } = await beginDay(cleanup, web, options, { HOMESCROLL_DNS_SERVERS: server });
    const result = await crawl(web.urls('site#', size(800, 150)));
    assert.deepEqual(result.messages, []);
    assert.deepEqual(await homescroll.query('select from candidates where attempts > 0'), []);
    return { ...result, requests: web.requests.length };
  },

  'domains on one address answer 429 for 30 s': day(({ web, crawl, size }) => {
    web.fault = (_host, _request, response) => response.writeHead(429).end();
    const urls = web.urls('shared#', size(200, 100));
    return crawl(urls, 30, () => {
      assert(web.requests.length < urls.length / 2, `${web.requests.length} requests were refused.`);
      web.fault = undefined;
    });
  }),

  'a platform throttles by redirecting to google.com/sorry for 30 s': day(({ web, crawl, size }) => {
    // Were it followed, this web's resolver would deny the name.
    const location = 'https://www.google.com/sorry/index?continue=x';
    web.fault = (_host, { url }, response) => url === '/' && response.writeHead(302, { location }).end();
    return crawl(web.urls('user#.platform', size(200, 20)), 30, () => {
      web.fault = undefined;
    });
  }),
};
