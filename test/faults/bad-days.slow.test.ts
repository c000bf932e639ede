import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { describe, expect, test } from 'vitest';
import { sharedServices } from '../support/services.ts';
import { html } from '../support/web.ts';
import { BAD_DAYS, beginDay, PORTAL } from './bad-days.ts';
import { addressOf, startFickleWeb } from './fickle-web.ts';

const options = async () => ({ isFullSize: false, env: await sharedServices() });

describe('no site is lost when', () => {
  const needsPorts = (name: string) => name.includes('while HTTP answers');
  const days = Object.entries(BAD_DAYS);
  const play = async ([, day], { skip }) => {
    const { sites } = await day(await options()).catch((error) => {
      skip(error.syscall === 'listen', 'Ports 80 and 443 are not to be had.');
      throw error;
    });
    expect(sites).toBeGreaterThan(0);
  };
  test.concurrent.for(days.filter(([name]) => !needsPorts(name)))('%s', play);
  test.for(days.filter(([name]) => needsPorts(name)))('%s', play);
});

async function beginWith(cleanup: AsyncDisposableStack, settings = {}) {
  return beginDay(cleanup, cleanup.use(await startFickleWeb()), await options(), settings);
}

test('a list that is all dead ends with its true reasons, on a new index and on a full one', async () => {
  await using cleanup = new AsyncDisposableStack();
  const { web, start, crawl } = await beginWith(cleanup, { HOMESCROLL_RETRY_DELAYS: '0.5,1' });
  const closed = createServer().listen(0, '127.0.0.1');
  await once(closed, 'listening');
  const { port } = closed.address() as AddressInfo;
  closed.close();
  web.fault = (host, _, response) =>
    /^[gb]/.test(host) && response.writeHead(host.startsWith('gone') ? 404 : 503).end();
  const rejections = async (urls: string[]) => (await (await start(urls)).result()).rejected;

  for (const round of ['', 'x']) {
    const refusing = web.urls(`refusing${round}#`, 5).map((url) => url.replace(/:\d+/, `:${port}`));
    const lists = [
      refusing,
      web.urls(`dead#${round}`, 30),
      web.urls(`gone${round}#`, 30),
      web.urls(`broken${round}#`, 30),
    ];
    expect(await Promise.all(lists.map(rejections))).toEqual([
      { 'connection-refused': 5 },
      { 'no-such-host': 30 },
      { 'not-found': 30 },
      { 'robots-unavailable': 30 },
    ]);
    await crawl(web.urls(`site${round}#`, 5));
  }
});

test('once sites are known to work, even one site is not blamed while they fail too', async () => {
  await using cleanup = new AsyncDisposableStack();
  const { web, crawl } = await beginWith(cleanup);
  await crawl(web.urls('site#', 5, 'http'));

  web.dns.answer = () => 'nxdomain';
  const denied = await crawl(web.urls('one#', 1), 0, () => {
    web.dns.answer = addressOf;
  });
  expect(denied.messages).toContainEqual(expect.stringMatching(/known to work; check the DNS resolver/));

  web.fault = (host, _, response) => html(response, PORTAL(host));
  await crawl(web.urls('two#', 1, 'http'), 0, () => {
    web.fault = undefined;
  });
});

test('hosts with a Crawl-delay that redirect to each other are given up', async () => {
  await using cleanup = new AsyncDisposableStack();
  const { web, start } = await beginWith(cleanup);
  const urls = web.urls('loop#', 2, 'http');
  web.fault = (host, { url }, response) =>
    url === '/robots.txt'
      ? response.end('User-agent: *\nCrawl-delay: 4')
      : response.writeHead(302, { location: urls.find((it) => !it.includes(host)) }).end();
  expect((await (await start(urls)).result()).rejected).toEqual({ 'bad-redirect': 2 });
});
