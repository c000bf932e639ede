import { isIP, type LookupFunction, connect as netConnect, type Socket } from 'node:net';
import { createSecureContext, connect as tlsConnect } from 'node:tls';
import { type buildConnector, Client } from 'undici';
import { portOf } from './address-policy.ts';

// Building a context parses every root certificate, which costs more than a handshake.
const secureContext = createSecureContext();

// Half of the usual deadline, which leaves time to try the other scheme.
const CONNECT_TIMEOUT_MS = 5_000;
// Node's default gives up on an address before a distant host can answer.
const NEXT_ADDRESS_AFTER_MS = 2_000;
// Long enough to carry the page after its robots.txt, short enough that open sockets stay few.
const IDLE_MS = 1_000;
const MAX_HEADER_BYTES = 256 * 1024;

/** One connection to one origin. undici's own pools would outlive their use, over millions of origins. */
export class Connection {
  static readonly #idle = new Map<string, Connection[]>();

  readonly client: Client;
  /** How far the latest attempt to connect got. */
  phase: 'connecting' | 'handshaking' | 'open' = 'connecting';
  /** Whether the latest request got as far as a status line. */
  answered = false;
  readonly #origin: string;
  #socket: Socket | undefined;
  #idleTimer: NodeJS.Timeout | undefined;

  /** Dials only `addresses`, and never resolves the host itself. */
  constructor(url: URL, addresses: string[]) {
    this.#origin = url.origin;
    this.client = new Client(url.origin, {
      connect: (_, callback) => this.#dial(url, addresses, callback),
      maxHeaderSize: MAX_HEADER_BYTES,
      allowH2: false,
      // These are idle timers, which a dripping server defeats. The caller has a deadline instead.
      headersTimeout: 0,
      bodyTimeout: 0,
    });
  }

  static takeIdle(url: URL): Connection | undefined {
    const connection = Connection.#idle.get(url.origin)?.at(-1);
    if (!connection) return undefined;
    connection.#leaveIdle();
    return connection;
  }

  keep(): void {
    Connection.#idle.set(this.#origin, [...(Connection.#idle.get(this.#origin) ?? []), this]);
    this.#idleTimer = setTimeout(() => {
      this.#leaveIdle();
      this.close();
    }, IDLE_MS);
  }

  close(): void {
    this.client.destroy(() => {});
    this.#socket?.destroy();
  }

  #leaveIdle(): void {
    clearTimeout(this.#idleTimer);
    const others = Connection.#idle.get(this.#origin)?.filter((it) => it !== this) ?? [];
    if (others.length > 0) Connection.#idle.set(this.#origin, others);
    else Connection.#idle.delete(this.#origin);
  }

  #dial(url: URL, addresses: string[], callback: buildConnector.Callback): void {
    const host = url.hostname.replace(/^\[|\]$/g, '');
    const entries = addresses.slice(0, 3).map((address) => ({ address, family: isIP(address) }));
    const lookup: LookupFunction = (_host, _options, found) => process.nextTick(found, null, entries);
    const target = {
      host,
      port: portOf(url),
      lookup,
      autoSelectFamily: true,
      autoSelectFamilyAttemptTimeout: NEXT_ADDRESS_AFTER_MS,
    };
    const isSecure = url.protocol === 'https:';
    const servername = isIP(host) ? undefined : host.replace(/\.$/, '');
    const socket = isSecure
      ? tlsConnect({ ...target, servername, secureContext, ALPNProtocols: ['http/1.1'] })
      : netConnect(target);
    this.#socket = socket.setNoDelay(true);
    this.phase = 'connecting';

    const timer = setTimeout(
      () => socket.destroy(Object.assign(new Error('No connection in time.'), { code: 'ETIMEDOUT' })),
      CONNECT_TIMEOUT_MS,
    );
    socket.once('close', () => clearTimeout(timer));
    socket.once('connect', () => {
      this.phase = 'handshaking';
    });
    let reported = false;
    socket.once(isSecure ? 'secureConnect' : 'connect', () => {
      clearTimeout(timer);
      this.phase = 'open';
      reported = true;
      callback(null, socket);
    });
    // Stays for the socket's life, since an error with no listener would end the thread.
    socket.on('error', (error) => {
      if (!reported) callback(error, null);
      reported = true;
    });
  }
}
