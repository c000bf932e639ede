// npm run bench -- [--candidates 10000] [--corpus pages.jsonl.gz]
import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { issueCertificate } from '../support/certificates.ts';
import { createHomescroll } from '../support/homescroll.ts';
import { start } from '../support/processes.ts';
import { cpuByProgram, peakMegabytes } from './cpu.ts';

const { values } = parseArgs({
  options: { candidates: { type: 'string', default: '10000' }, corpus: { type: 'string' } },
});
const count = Math.ceil(Number(values.candidates) / 10) * 10;

const homescroll = createHomescroll();
const authority = issueCertificate(homescroll.folder, 'authority');
// home.arpa is a public suffix that is never delegated, so each name is its own domain and belongs to nobody.
issueCertificate(homescroll.folder, 'sites', { hosts: ['*.home.arpa'], issuer: 'authority' });
const webArgs = [fileURLToPath(new URL('web.ts', import.meta.url)), homescroll.folder, values.corpus ?? ''];
const web = start(process.execPath, webArgs);

try {
  const [, port, dns] = await web.says(/port (\d+), dns (\S+)\n/);
  const path = homescroll.write(
    'list.txt',
    Array.from({ length: count }, (_, n) => `https://site${n}.home.arpa:${port}/`),
  );
  const env = {
    NODE_EXTRA_CA_CERTS: authority.path,
    HOMESCROLL_DNS_SERVERS: dns,
    HOMESCROLL_ALLOW_NETS: '127.0.0.0/8',
    // It has a workflow of its own, which catches up after the crawl.
    HOMESCROLL_EMBEDDING: 'off',
  };
  const up = await homescroll.up([], env);

  const before = cpuByProgram(up.pid);
  const began = performance.now();
  const { accepted, rejected, pending } = await (await up.startCrawl({ source: 'file', path })).result();
  const seconds = (performance.now() - began) / 1000;
  const cpu = Object.entries(cpuByProgram(up.pid)).map(([name, after]) => [name, after - before[name]] as const);
  const cpuSeconds = cpu.reduce((sum, [, used]) => sum + used, 0);

  console.log({ accepted, ...rejected });
  assert.deepEqual(
    [rejected['no-such-host'], rejected['not-found'], rejected['not-html'], pending],
    [count * 0.3, count / 10, count / 10, 0],
  );
  console.log(`${count} candidates in ${seconds.toFixed(1)} s: ${Math.round(count / seconds)} a second`);
  console.log(`${cpuSeconds.toFixed(1)} CPU-seconds: ${Math.round(count / cpuSeconds)} candidates a CPU-second`);
  for (const [name, used] of cpu) console.log(`  ${name.padEnd(10)}${Math.round((100 * used) / cpuSeconds)}%`);
  console.log(`Peak memory of the worker and API: ${Math.round(peakMegabytes(up.pid))} MB`);
} finally {
  web.signal('SIGTERM');
  await homescroll.dispose();
}
