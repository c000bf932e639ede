import { Limiter } from '../runtime/limiter.ts';

// More than may be looked up at once, so that this is not what limits look-ups.
const LOCATING = 128;
// Enough that the fetch thread never runs out of requests while more names are looked up.
const QUEUED = { most: 192, fewest: 128 };

/**
 * Begins visits only shortly before there is room for their requests. A visit under way takes about 15 KB, and a worker
 * has thousands to make.
 */
export class Intake {
  readonly #locating = new Limiter(LOCATING);
  #queued = 0;

  /** `visit` calls its argument once its site has been looked up. */
  run(visit: (onLocated: () => void) => Promise<void>): Promise<void> {
    return new Promise((resolve, reject) => {
      void this.#locating.run(
        () => new Promise<void>((onLocated) => visit(onLocated).then(resolve, reject).finally(onLocated)),
      );
    });
  }

  /** Counts a request that waits only for the worker itself. Those that wait for a host or a platform delay no other. */
  countQueued(change: 1 | -1): void {
    this.#queued += change;
    if (this.#queued >= QUEUED.most) this.#locating.capacity = 0;
    else if (this.#queued <= QUEUED.fewest) this.#locating.capacity = LOCATING;
  }
}
