// The floor: DNS, TLS, robots.txt and one GET, with nothing read, judged or stored.
import { connect, createSecureContext } from 'node:tls';
import { Client } from 'undici';
import { contend, lookup } from './contest.mjs';

// The product's own groups, without the post-quantum one, or this would be no floor.
const secureContext = createSecureContext({ ecdhCurve: 'X25519:P-256:P-384:P-521' });

async function visit(url) {
  const [address] = await lookup(url.hostname);
  const dial = (_, callback) => {
    const socket = connect({ host: address, port: url.port, servername: url.hostname, secureContext });
    socket.once('error', callback).once('secureConnect', () => callback(null, socket));
  };
  const client = new Client(url.origin, { connect: dial });
  try {
    await (await client.request({ method: 'GET', path: '/robots.txt' })).body.dump();
    const { statusCode, headers, body } = await client.request({ method: 'GET', path: '/' });
    await body.arrayBuffer();
    return statusCode === 404 ? 'gone' : headers['content-type'].startsWith('text/html') ? 'pages' : 'pdf';
  } finally {
    await client.destroy();
  }
}

await contend(async (urls, counts) => {
  const queue = urls.values();
  const consume = async () => {
    for (const url of queue)
      counts[await visit(new URL(url)).catch(({ code }) => (code === 'ENOTFOUND' ? 'dead' : code))]++;
  };
  await Promise.all(Array.from({ length: 300 }, consume));
});
