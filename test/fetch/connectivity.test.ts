import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { Connectivity } from '../../activities/fetch/connectivity.ts';
import { NameServers } from '../../activities/fetch/name-servers.ts';
import { deferred } from '../../activities/outcome.ts';

const UNREACHABLE = deferred('unreachable');
const OUTAGE = { kind: 'postponed', outage: expect.stringContaining('No site can be reached') };

async function witnesses() {
  const servers = ['127.0.0.1', '127.0.0.2', '127.0.0.3'].map((address) =>
    createServer((it) => it.destroy()).listen(0, address),
  );
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const close = () => Promise.all(servers.map((server) => new Promise((closed) => server.close(closed))));
  onTestFinished(async () => void (await close()));
  return { endpoints: servers.map((server) => server.address() as AddressInfo), close };
}

function setUp(earlier = []) {
  const connectivity = new Connectivity(new NameServers(['127.0.0.1:9']), async () => earlier);
  // Reports a failure. The address itself is never dialled.
  const fail = (n: number) =>
    connectivity.confirmConnectFailure(UNREACHABLE, { address: `127.0.1.${n}`, port: 80 }, performance.now());
  return { connectivity, fail };
}

test('a site is blamed while servers that worked still do, and not once they have gone too', async () => {
  const { endpoints, close } = await witnesses();
  const { connectivity, fail } = setUp();
  for (const endpoint of endpoints) connectivity.connected(endpoint);
  for (let n = 1; n < 10; n++) expect(await fail(n)).toBe(UNREACHABLE);

  await close();
  expect(await fail(10)).toMatchObject(OUTAGE);
  expect(connectivity.outage).toMatchObject(OUTAGE);
});

test('a new worker asks sites that worked before it started', async () => {
  const { fail } = setUp((await witnesses()).endpoints);
  for (let n = 1; n < 10; n++) expect(await fail(n)).toBe(UNREACHABLE);
});

test('with nothing known to work, a few failures are the sites and many are ours', async () => {
  const { fail } = setUp();
  for (let n = 1; n < 5; n++) expect(await fail(n)).toBe(UNREACHABLE);
  expect(await fail(5)).toMatchObject(OUTAGE);
});
