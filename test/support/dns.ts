import { createSocket } from 'node:dgram';
import { once } from 'node:events';

/** IPv4 addresses, or how the lookup fails. `silence` drops the query. */
export type DnsAnswer = string[] | 'nxdomain' | 'servfail' | 'silence';

const RESPONSE_CODES = { servfail: 2, nxdomain: 3 };
const TYPE_A = 1;

/** A name server on loopback. `answer` may be replaced while it runs. */
export async function startDns(answer: (name: string) => DnsAnswer) {
  const socket = createSocket({ type: 'udp4', recvBufferSize: 1 << 20 });
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  const dns = {
    answer,
    server: `127.0.0.1:${socket.address().port}`,
    queries: [] as string[],
    close: () => void socket.close(),
  };

  socket.on('message', (query, from) => {
    const labels = [];
    let end = 12;
    for (; query[end]; end += query[end] + 1) labels.push(query.toString('latin1', end + 1, end + 1 + query[end]));
    const name = labels.join('.').toLowerCase();
    dns.queries.push(name);
    const result = dns.answer(name);
    if (result === 'silence') return;

    const addresses = Array.isArray(result) && query.readUInt16BE(end + 1) === TYPE_A ? result : [];
    const code = Array.isArray(result) ? 0 : RESPONSE_CODES[result];
    const header = [query[0], query[1], 0x81, 0x80 | code, 0, 1, 0, addresses.length, 0, 0, 0, 0];
    const records = addresses.flatMap((it) => [0xc0, 12, 0, 1, 0, 1, 0, 0, 0, 60, 0, 4, ...it.split('.').map(Number)]);
    socket.send(Buffer.from([...header, ...query.subarray(12, end + 5), ...records]), from.port, from.address);
  });
  return dns;
}
