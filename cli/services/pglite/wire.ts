// As much of Postgres's wire protocol as it takes to let a client in, and to tell where its requests end.
import { timingSafeEqual } from 'node:crypto';
import type { Socket } from 'node:net';

export const QUERY = 'Q';
const [SYNC, TERMINATE, COPY_DATA, COPY_DONE, COPY_FAIL] = ['S', 'X', 'd', 'c', 'f'] as const;
// SSLRequest and GSSENCRequest.
const ENCRYPTION_REQUESTS = [80877103, 80877104];
const CLEARTEXT_PASSWORD = Buffer.from([0, 0, 0, 3]);
// Postgres's own limits.
const MAX_LOGIN_BYTES = 10_000;
const MAX_MESSAGE_BYTES = 2 ** 30;

export function message(type: string, body: Buffer | string = ''): Buffer {
  const head = Buffer.alloc(5, type);
  head.writeUInt32BE(4 + Buffer.byteLength(body), 1);
  return Buffer.concat([head, Buffer.from(body)]);
}

export const fatal = (state: string, text: string): Buffer => message('E', `SFATAL\0C${state}\0M${text}\0\0`);

export class ClientConnection {
  readonly socket: Socket;
  readonly #chunks: AsyncIterator<Buffer>;
  #unread: Buffer = Buffer.alloc(0);

  constructor(socket: Socket) {
    this.socket = socket.on('error', () => {});
    this.#chunks = socket[Symbol.asyncIterator]();
  }

  /** Whether the client knows the password. */
  async logIn(password: string): Promise<boolean> {
    for (;;) {
      const startup = await this.#readMessage(0, MAX_LOGIN_BYTES);
      if (startup?.length !== 8 || !ENCRYPTION_REQUESTS.includes(startup.readUInt32BE(4))) break;
      this.socket.write('N');
    }
    this.socket.write(message('R', CLEARTEXT_PASSWORD));
    const given = await this.#readMessage(1, MAX_LOGIN_BYTES);
    const expected = message('p', `${password}\0`);
    if (given?.length === expected.length && timingSafeEqual(given, expected)) return true;
    this.socket.write(fatal('28P01', 'password authentication failed'));
    return false;
  }

  /** Each simple query, and each run of messages up to a Sync, which must reach the session in one piece. */
  async *requests(): AsyncIterable<Buffer> {
    const pending: Buffer[] = [];
    for (;;) {
      const next = await this.#readMessage(1, MAX_MESSAGE_BYTES);
      const type = next?.toString('latin1', 0, 1);
      if (!next || type === TERMINATE) return;
      if (type === COPY_DATA || type === COPY_DONE || type === COPY_FAIL) continue;
      pending.push(next);
      // PGlite cannot wait for the rows of a COPY, and would die trying. After any other query, it ignores a CopyFail.
      if (type === QUERY) pending.push(message(COPY_FAIL, 'PGlite cannot read from a client; use INSERT\0'));
      if (type === QUERY || type === SYNC) yield Buffer.concat(pending.splice(0));
    }
  }

  /** Its length comes after `typeBytes`. Undefined if the client has gone, or the message is too long. */
  async #readMessage(typeBytes: number, limit: number): Promise<Buffer | undefined> {
    if (!(await this.#receive(typeBytes + 4))) return undefined;
    const length = this.#unread.readUInt32BE(typeBytes);
    if (length < 4 || length > limit || !(await this.#receive(typeBytes + length))) return undefined;
    const whole = this.#unread.subarray(0, typeBytes + length);
    this.#unread = this.#unread.subarray(whole.length);
    return whole;
  }

  /** Whether that many unread bytes arrive. */
  async #receive(size: number): Promise<boolean> {
    const chunks = [this.#unread];
    for (let received = this.#unread.length; received < size; ) {
      const chunk: Buffer | undefined = (await this.#chunks.next().catch(() => undefined))?.value;
      if (!chunk) return false;
      chunks.push(chunk);
      received += chunk.length;
    }
    if (chunks.length > 1) this.#unread = Buffer.concat(chunks);
    return true;
  }
}
