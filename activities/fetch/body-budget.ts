// Bounds the memory that bodies take between the wire and the database. Any request may read a small body. A large one
// needs one of a few places, and none is given out while many bytes wait to be saved. TCP holds its server back meanwhile.
import { setTimeout as sleep } from 'node:timers/promises';
import { Gate } from '../runtime/gate.ts';

export const SMALL_BODY_BYTES = 128 * 1024;
export const LONGEST_WAIT_FOR_ROOM_MS = 20_000;

const LARGE_BODIES_AT_ONCE = 16;
const MAX_UNSAVED_BYTES = 16 * 1024 * 1024;
const POLL_MS = 20;

/** Bytes that have been fetched and not yet saved. The count is shared by the main thread and the fetch thread. */
export class Backlog {
  readonly buffer: SharedArrayBuffer;
  readonly #bytes: Int32Array;

  constructor(buffer = new SharedArrayBuffer(4)) {
    this.buffer = buffer;
    this.#bytes = new Int32Array(buffer);
  }

  get isFull(): boolean {
    return Atomics.load(this.#bytes, 0) > MAX_UNSAVED_BYTES;
  }

  add(bytes: number): void {
    Atomics.add(this.#bytes, 0, bytes);
  }

  async room(signal?: AbortSignal): Promise<void> {
    while (this.isFull && !signal?.aborted) await sleep(POLL_MS);
  }
}

const largeBodies = new Gate(LARGE_BODIES_AT_ONCE);

/** Runs `read` once there is room for a large body. Gives nothing if that takes too long. */
export function withRoom<T>(backlog: Backlog, read: () => Promise<T>): Promise<T | undefined> {
  const { promise, resolve, reject } = Promise.withResolvers<T | undefined>();
  const impatience = new AbortController();
  const timer = setTimeout(() => {
    impatience.abort();
    resolve(undefined);
  }, LONGEST_WAIT_FOR_ROOM_MS);
  largeBodies
    .run(async () => {
      await backlog.room(impatience.signal);
      clearTimeout(timer);
      if (!impatience.signal.aborted) resolve(await read());
    })
    .catch(reject);
  return promise;
}
