import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { message } from '../../cli/services/pglite/wire.ts';

// What a transaction pooler would hand on to the next client of the session, or lose.
const LEFT_BEHIND = `
  select string_agg(what, ', ') from (
    select 'an advisory lock' from pg_locks where locktype = 'advisory' and pid = pg_backend_pid()
    union all select 'table ' || relname from pg_class where relnamespace = pg_my_temp_schema()
    union all select 'cursor ' || name from pg_cursors
    union all select 'statement ' || name from pg_prepared_statements
    union all select 'channel ' || pg_listening_channels()
    union all select 'setting ' || name from pg_settings where source in ('session', 'client')
      and name not in ('application_name', 'client_encoding')
  ) state (what) having count(*) > 0`;

/** A proxy that notes whatever a session still holds after each transaction, and can forget its connections. */
export async function startPooler(databaseUrl: string) {
  const url = new URL(databaseUrl);
  const target = { host: url.hostname, port: Number(url.port), noDelay: true };
  const forgetters = new Set<() => void>();
  const leftBehind = new Set<string>();

  const proxy = createServer({ noDelay: true }, async (client) => {
    const server = connect(target);
    for (const socket of [client, server]) socket.on('error', () => {});
    client.pipe(server);
    client.on('close', () => server.destroy());
    forgetters.add(() =>
      client
        .unpipe(server)
        .once('data', () => client.resetAndDestroy())
        .resume(),
    );

    let isInspecting = false;
    for await (const reply of messagesOf(server)) {
      const isIdle = reply.equals(message('Z', 'I'));
      if (isIdle && !isInspecting) server.write(message('Q', `${LEFT_BEHIND}\0`));
      else if (isIdle || !isInspecting) client.write(reply);
      else if ('DE'.includes(reply.toString('latin1', 0, 1))) leftBehind.add(reply.toString('utf8', 11));
      if (isIdle) isInspecting = !isInspecting;
    }
    client.end();
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  url.port = `${(proxy.address() as AddressInfo).port}`;
  return {
    url: url.href,
    leftBehind,
    /** As a load balancer does: it says nothing, and resets each connection when it is next used. */
    forgetConnections() {
      for (const forget of forgetters) forget();
    },
    close: () => void proxy.close(),
  };
}

async function* messagesOf(socket: Socket) {
  let bytes = Buffer.alloc(0);
  try {
    for await (const chunk of socket) {
      bytes = Buffer.concat([bytes, chunk]);
      while (bytes.length >= 5 && bytes.length > bytes.readUInt32BE(1)) {
        const length = 1 + bytes.readUInt32BE(1);
        yield bytes.subarray(0, length);
        bytes = bytes.subarray(length);
      }
    }
  } catch {
    // The client has gone.
  }
}
