// Bounds the memory that bodies take between the wire and the database. Any request may read a small body. A large one
// needs one of a few slots, and none is given out while many bytes wait to be saved. TCP pauses its server meanwhile.
import { setTimeout as sleep } from 'node:timers/promises';
import { Limiter } from '../../runtime/limiter.ts';

export const SMALL_BODY_BYTES = 128 * 1024;
export const LONGEST_WAIT_FOR_ROOM_MS = 20_000;

const LARGE_BODIES_AT_ONCE = 16;
const MAX_UNSAVED_BYTES = 16 * 1024 * 1024;
const POLL_MS = 50;
const STARTS_PER_POLL = 8;

const [UNSAVED_BYTES, LARGE_BODIES] = [0, 1];

/** Bodies on their way to the database. The counts are shared by the main thread and the fetch thread. */
export class Backlog {
  readonly buffer: SharedArrayBuffer;
  readonly #counts: Int32Array;
  readonly #largeBodies = new Limiter(LARGE_BODIES_AT_ONCE);
  readonly #nextToStart = new Limiter(STARTS_PER_POLL);

  constructor(buffer = new SharedArrayBuffer(8)) {
    this.buffer = buffer;
    this.#counts = new Int32Array(buffer);
  }

  /** No request should start, since its body would only wait. */
  get isFull(): boolean {
    return this.#isSavingBehind || Atomics.load(this.#counts, LARGE_BODIES) > 2 * LARGE_BODIES_AT_ONCE;
  }

  /** Counts bytes that have been fetched and not yet saved. */
  add(bytes: number): void {
    Atomics.add(this.#counts, UNSAVED_BYTES, bytes);
  }

  /** Waits until a request may start. Only a few are let go at a time, since hundreds would overfill it again. */
  room(isUrgent = false): Promise<void> {
    return this.#nextToStart.run(async () => {
      // The wait is limited, because a fetch thread that has crashed leaves its count behind until the next one starts.
      const end = performance.now() + LONGEST_WAIT_FOR_ROOM_MS;
      do await sleep(POLL_MS);
      while (this.isFull && performance.now() < end);
    }, isUrgent);
  }

  /** For the fetch thread. Runs `read` once there is room for a large body. Undefined if that takes too long. */
  withRoom<T>(read: () => Promise<T>): Promise<T | undefined> {
    const { promise, resolve, reject } = Promise.withResolvers<T | undefined>();
    let hasGivenUp = false;
    const timer = setTimeout(() => {
      hasGivenUp = true;
      resolve(undefined);
    }, LONGEST_WAIT_FOR_ROOM_MS);
    const reading = this.#largeBodies.run(async () => {
      while (this.#isSavingBehind && !hasGivenUp) await sleep(POLL_MS);
      clearTimeout(timer);
      if (!hasGivenUp) resolve(await read());
    });
    this.publishCount();
    reading.catch(reject).finally(() => this.publishCount());
    return promise;
  }

  /** For the fetch thread. Tells the main one how many large bodies are being read or waiting. */
  publishCount(): void {
    Atomics.store(this.#counts, LARGE_BODIES, this.#largeBodies.load);
  }

  get #isSavingBehind(): boolean {
    return Atomics.load(this.#counts, UNSAVED_BYTES) > MAX_UNSAVED_BYTES;
  }
}
