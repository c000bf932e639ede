// Resolvers that take only so many queries at once, in front of a name server that is some way off.
import { spawn } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { Resolver } from 'node:dns/promises';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';

const REFUSED = 5;

/** Passes queries on to `upstream` after `delayMs`, and refuses those past `limit` at once. */
export async function startForwarder(upstream: string, delayMs: number, limit = Number.POSITIVE_INFINITY) {
  const socket = createSocket({ type: 'udp4', recvBufferSize: 1 << 20 });
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  let [open, isClosed] = [0, false];
  const forwarder = {
    server: `127.0.0.1:${socket.address().port}`,
    refused: 0,
    [Symbol.dispose]() {
      isClosed = true;
      socket.close();
    },
  };
  socket.on('message', async (query, from) => {
    if (open >= limit) {
      forwarder.refused++;
      query.writeUInt16BE(0x8180 | REFUSED, 2);
      return socket.send(query, from.port, from.address);
    }
    open++;
    await sleep(delayMs);
    const relay = createSocket('udp4').unref();
    relay.send(query, Number(upstream.split(':')[1]), '127.0.0.1');
    const [reply] = await once(relay, 'message');
    relay.close();
    open--;
    if (!isClosed) socket.send(reply, from.port, from.address);
  });
  return forwarder;
}

/** The real dnsmasq from `PATH`, with its default limit of 150. */
export async function startDnsmasq(upstream: string) {
  const spare = createSocket('udp4');
  await once(spare.bind(0, '127.0.0.1'), 'listening');
  const { port } = spare.address();
  spare.close();
  const flags = [
    'no-daemon',
    'conf-file=/dev/null',
    'no-resolv',
    'no-hosts',
    'bind-interfaces',
    'listen-address=127.0.0.1',
  ];
  const args = [...flags, `port=${port}`, `server=${upstream.replace(':', '#')}`].map((flag) => `--${flag}`);
  const child = spawn('dnsmasq', args, { stdio: 'ignore' });
  await once(child, 'spawn').catch((cause) => {
    throw new Error('This scenario needs dnsmasq on PATH; Debian has it as dnsmasq-base.', { cause });
  });
  const resolver = new Resolver({ timeout: 1_000, tries: 1 });
  resolver.setServers([`127.0.0.1:${port}`]);
  for (let tries = 0; tries < 50 && !(await resolver.resolve4('site0.home.arpa').catch(() => false)); tries++)
    await sleep(100);
  return { server: `127.0.0.1:${port}`, [Symbol.dispose]: () => void child.kill() };
}
