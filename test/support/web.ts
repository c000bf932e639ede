import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { startDns } from './dns.ts';
import { companyPage, personalPage } from './pages.ts';

export type Handler = (request: IncomingMessage, response: ServerResponse) => unknown;
export type Web = Awaited<ReturnType<typeof startWeb>>;

export const html = (response: ServerResponse, body: string, headers = {}) =>
  response.writeHead(200, { 'content-type': 'text/html; charset=utf-8', ...headers }).end(body);

/**
 * A web on loopback, with its own name server. What a host does follows from how its name starts: `dead` does not
 * resolve, `gone` is a 404, `pdf` a PDF, `shop` a company, `noframe` refuses framing, and any other is a personal site.
 * `routes` overrides that for a host, or for a host and path.
 */
export async function startWeb() {
  const dns = await startDns((name) =>
    /^(www\.)?dead/.test(name) || !name.endsWith('.test') ? 'nxdomain' : ['127.0.0.1'],
  );
  const server = createServer(async (request, response) => {
    const host = request.headers.host?.split(':')[0] ?? '';
    const path = request.url ?? '/';
    const seen = { host, path, headers: request.headers, began: performance.now(), ended: Number.POSITIVE_INFINITY };
    web.requests.push(seen);
    response.on('close', () => {
      seen.ended = performance.now();
    });

    const isRobots = path === '/robots.txt';
    const route = web.routes.get(host + path) ?? (isRobots ? undefined : web.routes.get(host));
    if (!isRobots) await web.beforePage(host);
    if (route) route(request, response);
    else if (isRobots || host.startsWith('gone')) response.writeHead(404).end('Not found');
    else if (host.startsWith('pdf')) response.writeHead(200, { 'content-type': 'application/pdf' }).end('%PDF-1.4');
    else if (host.startsWith('shop')) html(response, companyPage(host));
    else html(response, personalPage(host), host.startsWith('noframe') ? { 'x-frame-options': 'DENY' } : {});
  });
  await once(server.listen({ port: 0, host: '127.0.0.1', backlog: 2048 }), 'listening');
  const { port } = server.address() as AddressInfo;

  const web = {
    dns,
    port,
    routes: new Map<string, Handler>(),
    requests: [] as { host: string; path: string; headers: IncomingMessage['headers']; began: number; ended: number }[],
    /** Awaited before each page is answered. */
    beforePage: (_host: string): unknown => sleep(5),
    /** The settings with which homescroll can reach this web, and nothing else. */
    env: {
      HOMESCROLL_DNS_SERVERS: dns.server,
      HOMESCROLL_ALLOW_NETS: '127.0.0.0/8',
      // Every site here has the same address.
      HOMESCROLL_PER_ADDRESS: '300',
      // Tests hold requests open while they do something else, which a busy machine may do slowly.
      HOMESCROLL_TIMEOUT_MS: '120000',
    },
    url: (name: string, path = '/') => `http://${name}.test:${port}${path}`,
    /** `count` addresses, each its own domain. */
    urls: (prefix: string, count: number) => Array.from({ length: count }, (_, n) => web.url(`${prefix}${n}`)),
    /** Requests for pages, from hosts whose names hold `part`. */
    pageRequests: (part = '') => web.requests.filter((it) => it.path !== '/robots.txt' && it.host.includes(part)),

    /** Lets `count` more pages through, and holds the rest until the returned `release` is called. */
    holdAfter(count: number) {
      const { beforePage } = web;
      const reached = Promise.withResolvers<void>();
      const released = Promise.withResolvers<void>();
      let passed = 0;
      web.beforePage = (host) => {
        if (passed++ < count) return beforePage(host);
        reached.resolve();
        return released.promise;
      };
      const release = () => {
        web.beforePage = beforePage;
        released.resolve();
      };
      return { reached: reached.promise, release };
    },

    close() {
      dns.close();
      server.close().closeAllConnections();
    },
  };
  return web;
}

/** The most of `requests` that were open at one time. */
export function mostAtOnce(requests: Web['requests']) {
  return Math.max(
    ...requests.map(({ began }) => requests.filter((it) => it.began <= began && began < it.ended).length),
  );
}
