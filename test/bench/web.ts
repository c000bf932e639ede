// The benchmark web, in a process of its own so that its CPU is nobody's. Arguments: a folder with the certificate,
// and optionally a corpus. Every candidate is its own HTTPS domain and loopback address, and answers after 100 ms.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { startDns } from '../support/dns.ts';
import { companyPage, personalPage } from '../support/pages.ts';

const [folder, corpus] = process.argv.slice(2);
const LATENCY_MS = 100;

const pages: string[] = corpus
  ? gunzipSync(readFileSync(corpus))
      .toString()
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).html)
  : [personalPage, companyPage].map((page) => page('this site').repeat(40));

const numberOf = (host = '') => Number(/^site(\d+)\./.exec(host)?.[1]);

// Of ten: three do not resolve, one is a 404, one a PDF, and five are pages, of which one refuses framing.
const dns = await startDns((name) => {
  const n = numberOf(name);
  return n % 10 >= 3 ? [`127.${1 + (n >> 14)}.${(n >> 7) & 127}.${1 + (n & 127)}`] : 'nxdomain';
});

const tls = { key: readFileSync(join(folder, 'sites.key')), cert: readFileSync(join(folder, 'sites.pem')) };
const server = createServer(tls, ({ url, headers }, response) => {
  const n = numberOf(headers.host);
  setTimeout(() => {
    if (url === '/robots.txt' || n % 10 === 3) return response.writeHead(404).end('Not found');
    if (n % 10 === 4) return response.writeHead(200, { 'content-type': 'application/pdf' }).end('%PDF-1.4');
    const page = pages[(Math.floor(n / 10) * 5 + (n % 5)) % pages.length].replace(
      /<body[^>]*>|$/i,
      `$&<p>Site ${n}.</p>`,
    );
    const framing = n % 10 === 5 ? { 'x-frame-options': 'DENY' } : {};
    response.writeHead(200, { 'content-type': 'text/html; charset=utf-8', 'content-encoding': 'gzip', ...framing });
    response.end(gzipSync(page, { level: 1 }));
  }, LATENCY_MS);
});
// Only the wildcard address covers the whole loopback range, so anything from elsewhere is turned away.
server.on('connection', (socket) => socket.localAddress?.startsWith('127.') || socket.destroy());
await once(server.listen({ port: 0, host: '0.0.0.0', backlog: 4096 }), 'listening');
console.error(`port ${(server.address() as AddressInfo).port}, dns ${dns.server}\n`);
