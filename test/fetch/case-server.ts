import { once } from 'node:events';
import type { AddressInfo, Socket } from 'node:net';
import { createServer, type TlsOptions } from 'node:tls';

export interface Route {
  status: number;
  headers: [string, string][];
  body?: string;
  bodyBase64?: string;
  behaviour?: 'drip' | 'reset' | 'hang' | 'head-405';
}

/** Serves each host's routes over TLS, byte for byte, which Node's own HTTP server would refuse to do. */
export async function startCaseServer(tls: TlsOptions, sites: Record<string, Record<string, Route>>) {
  const sockets = new Set<Socket>();
  const server = createServer(tls, (socket) => {
    sockets.add(socket.on('error', () => {}));
    socket.once('data', (request) => {
      const [, path] = request.toString('latin1').split(' ');
      answer(socket, sites[socket.servername || '']?.[path] ?? { status: 404, headers: [] });
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    port: (server.address() as AddressInfo).port,
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

function answer(socket: Socket, { status, headers, behaviour, ...route }: Route) {
  if (behaviour === 'hang') return;
  const body = route.bodyBase64 ? Buffer.from(route.bodyBase64, 'base64') : Buffer.from(route.body ?? '');
  const length = behaviour === 'drip' ? [] : [['Content-Length', body.length]];
  const lines = [...headers, ...length, ['Connection', 'close']].map(([name, value]) => `${name}: ${value}\r\n`);
  socket.write(`HTTP/1.1 ${status} Status\r\n${lines.join('')}\r\n`, 'latin1');

  if (behaviour === 'reset') socket.write(body.subarray(0, body.length / 2), () => socket.destroy());
  else if (behaviour !== 'drip') socket.end(body);
  else {
    let sent = 0;
    const timer = setInterval(() => socket.write(Buffer.of(body[sent++ % body.length])), 1000);
    socket.on('close', () => clearInterval(timer));
  }
}
