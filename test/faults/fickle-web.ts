// A web on loopback in which every site is alive and personal, until a test has something go wrong.
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer as createHttpServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { issueCertificate } from '../support/certificates.ts';
import { type DnsAnswer, startDns } from '../support/dns.ts';
import { personalPage } from '../support/pages.ts';
import { html } from '../support/web.ts';

export type FickleWeb = Awaited<ReturnType<typeof startFickleWeb>>;
type Fault = (host: string, request: IncomingMessage, response: ServerResponse) => unknown;

export const SHARED_ADDRESS = '127.200.0.1';

/** `shared7` is one of many domains on one address. Any other name with a number has an address to itself. */
export function addressOf(name: string): DnsAnswer {
  const [, kind, number] = /^([a-z]+)(\d+)\.(platform\.)?home\.arpa$/.exec(name) ?? [];
  if (!kind || kind === 'dead') return 'nxdomain';
  const n = Number(number);
  return [kind === 'shared' ? SHARED_ADDRESS : `127.${kind.charCodeAt(0) - 96}.${n >> 7}.${1 + (n & 127)}`];
}

/** `standardPorts` takes 80 and 443, between which the crawler may choose. Binding them needs the right to. */
export async function startFickleWeb({ standardPorts = false } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'homescroll-test-'));
  const authority = issueCertificate(folder, 'authority');
  const hosts = ['*.home.arpa', '*.platform.home.arpa'];
  const tls = issueCertificate(folder, 'sites', { hosts, issuer: 'authority' });
  const sockets = new Set<Socket>();

  function answer(request: IncomingMessage, response: ServerResponse) {
    const host = request.headers.host.split(':')[0];
    web.requests.push({ host, path: request.url, at: performance.now() });
    if (web.fault?.(host, request, response)) return;
    if (request.url === '/robots.txt') response.writeHead(404).end();
    else html(response, personalPage(host));
  }
  const [plain, secure] = [createHttpServer(answer), createHttpsServer({ cert: tls.cert, key: tls.key }, answer)];
  const listeners = [plain, secure].map((server) =>
    createServer({ pauseOnConnect: server === secure }, async (socket) => {
      // Only the wildcard address covers the whole loopback range, so anything from elsewhere is turned away.
      if (!socket.localAddress?.startsWith('127.')) return socket.destroy();
      sockets.add(socket.on('error', () => {}).on('close', () => sockets.delete(socket)));
      if (server === secure) await web.beforeHandshake(socket);
      if (!socket.destroyed) server.emit('connection', socket);
    }),
  );
  const close = () => {
    for (const listener of listeners) listener.close();
    for (const socket of sockets) socket.destroy();
    rmSync(folder, { recursive: true });
  };
  const listening = listeners.map((listener, n) =>
    once(listener.listen({ port: standardPorts ? [80, 443][n] : 0, host: '0.0.0.0', backlog: 4096 }), 'listening'),
  );
  await Promise.all(listening).catch((error) => {
    close();
    throw error;
  });
  const [http, https] = listeners.map((listener) => (listener.address() as AddressInfo).port);
  const dns = await startDns(addressOf);

  const web = {
    dns,
    folder,
    requests: [] as { host: string; path: string; at: number }[],
    /** Returns something if it has taken the request. */
    fault: undefined as Fault | undefined,
    beforeHandshake: (_socket: Socket): unknown => undefined,
    env: {
      NODE_EXTRA_CA_CERTS: authority.path,
      HOMESCROLL_DNS_SERVERS: dns.server,
      HOMESCROLL_ALLOW_NETS: '127.0.0.0/8',
    },
    /** `pattern` is a name with `#` for the number. */
    urls: (pattern: string, count: number, scheme: 'http' | 'https' = 'https') =>
      Array.from(
        { length: count },
        (_, n) => new URL(`${scheme}://${pattern.replace('#', `${n}`)}.home.arpa:${{ http, https }[scheme]}/`).href,
      ),
    [Symbol.dispose]() {
      dns.close();
      close();
    },
  };
  return web;
}

/** A link of `bytesPerSecond` that the open replies share evenly or, with `inTurn`, use one after another. */
export function slowLink(bytesPerSecond: number, inTurn = false) {
  const open = new Map<ServerResponse, Buffer>();
  let last = performance.now();
  const timer = setInterval(() => {
    let budget = (Math.min(performance.now() - last, 500) * bytesPerSecond) / 1000;
    last = performance.now();
    const share = inTurn ? budget : budget / open.size;
    for (const [response, rest] of open) {
      const length = Math.min(Math.ceil(Math.min(share, budget)), rest.length);
      if (length <= 0) break;
      budget -= length;
      response.write(rest.subarray(0, length));
      open.set(response, rest.subarray(length));
      if (length === rest.length && open.delete(response)) response.end();
    }
  }, 100);
  return {
    send(response: ServerResponse, body: string) {
      response.writeHead(200, { 'content-type': 'text/html' }).on('close', () => open.delete(response));
      return open.set(response, Buffer.from(body));
    },
    [Symbol.dispose]: () => clearInterval(timer),
  };
}

/** A personal page of `bytes`, most of them in a script. */
export const paddedPage = (host: string, bytes: number) => `${personalPage(host)}<script>`.padEnd(bytes, ' a = 1;');
