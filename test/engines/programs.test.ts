import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { createServer as createProxy } from 'node:http';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, onTestFinished, test } from 'vitest';
import { provide } from '../../cli/launcher/programs.js';
import { TEMPORAL } from '../../cli/services/programs.ts';
import { issueCertificate } from '../support/certificates.ts';
import { createHomescroll, type Homescroll } from '../support/homescroll.ts';
import { bareMachine } from './bare-machine.ts';

let homescroll: Homescroll;
let machine: ReturnType<typeof bareMachine>;
beforeEach(() => {
  homescroll = createHomescroll();
  machine = bareMachine(homescroll);
});
afterEach(() => homescroll.dispose());

/** Stands in for temporal.download, behind a proxy that passes nothing on. Without an archive, it refuses everyone. */
async function startDownloadSite(archive?: Buffer) {
  const { folder } = homescroll;
  const authority = issueCertificate(folder, 'authority');
  const certificate = issueCertificate(folder, 'site', { hosts: ['temporal.download'], issuer: 'authority' });
  const asked: string[] = [];
  const site = createServer(certificate, (request, response) => {
    const directions = { archiveUrl: 'https://temporal.download/archive.tar.gz', fileToExtract: 'temporal' };
    response.end(request.url.startsWith('/cli/') ? JSON.stringify(directions) : archive);
  });
  const proxy = createProxy().on('connect', (request, socket) => {
    asked.push(request.url);
    socket.on('error', () => {});
    if (!archive) return socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    site.emit('connection', socket);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  const HTTPS_PROXY = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  return { asked, env: { ...machine, HTTPS_PROXY, SSL_CERT_FILE: authority.path } };
}

// Elsewhere, the SDK trusts only the system's authorities.
test.runIf(process.platform === 'linux')('without conda, the SDK downloads Temporal, and only once', async () => {
  chmodSync(homescroll.write('temporal', ['#!/bin/sh', `exec '${await provide(TEMPORAL)}' "$@"`]), 0o755);
  const { asked, env } = await startDownloadSite(execFileSync('tar', ['-cz', '-C', homescroll.folder, 'temporal']));
  const program = join(machine.HOMESCROLL_TOOLS_DIR, 'temporal', 'bin', 'temporal');

  const first = await homescroll.run(['setup'], { env });
  expect(first).toMatchObject({ code: 0, stdout: expect.stringContaining(`temporal  ${program}\npostgres  PGlite`) });
  expect(first.stderr).toMatch(/^Fetching the Temporal CLI .*\nUsing PGlite, since Postgres 18 .* was not found/);
  expect(readFileSync(program)).toEqual(readFileSync(join(homescroll.folder, 'temporal')));
  expect(new Set(asked.splice(0))).toEqual(new Set(['temporal.download:443']));

  expect(await homescroll.run(['setup'], { env })).toMatchObject({ code: 0, stdout: first.stdout });
  expect(asked).toEqual([]);
});

test('a download that fails names the other ways to get Temporal, and is not taken for done', async () => {
  const { asked, env } = await startDownloadSite();
  const { code, stderr } = await homescroll.run(['setup'], { env });
  expect({ code, asked: asked[0] }).toEqual({ code: 1, asked: 'temporal.download:443' });
  expect(stderr).toMatch(
    /HTTPS_PROXY.* micromamba .* TEMPORAL_ADDRESS\.\nhomescroll: Fetching the Temporal CLI .* failed/,
  );
  expect(readdirSync(join(machine.HOMESCROLL_TOOLS_DIR, 'temporal'), { recursive: true })).toEqual(['bin']);
});

test('a data folder that Postgres made is not opened by PGlite when Postgres has gone', async () => {
  mkdirSync(join(homescroll.dataFolder, 'postgres'), { recursive: true });
  expect(await homescroll.run(['export'], { env: machine })).toEqual({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(/^homescroll: The database in .* needs Postgres 18 .* micromamba [^\n]*\.\n$/),
  });
  expect(readdirSync(homescroll.dataFolder)).toEqual(['postgres']);
});

test('under an old Node and without conda, the launcher says which Node to install', async () => {
  const older = homescroll.write('older.cjs', [
    "Object.defineProperty(process.versions, 'node', { value: '20.9.0' });",
  ]);
  expect(await homescroll.run(['up'], { env: { ...machine, NODE_OPTIONS: `--require "${older}"` } })).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^homescroll: Node\.js 24 or later was not found; install it[^\n]*\.\n$/),
  });
});
