import { LRUCache } from 'lru-cache';

interface Pace {
  nextAt: number;
  gapMs: number;
  slowedAt: number;
}

const PAUSE_MS = { shortest: 1_000, longest: 10 * 60_000 };
const GAP_MS = { first: 50, longest: 2_000, easing: 0.97 };

/** Spaces out the requests to platforms and addresses that have answered 429, and speeds them up again gradually. */
export class Paces {
  readonly #paces = new LRUCache<string, Pace>({ max: 10_000 });

  /** On the clock of `performance.now()`. */
  nextAt(name: string): number {
    return this.#paces.get(name)?.nextAt ?? 0;
  }

  slow(name: string, sentAt: number, askedMs: number): void {
    const now = performance.now();
    const pace = this.#paces.get(name) ?? { nextAt: 0, gapMs: 0, slowedAt: 0 };
    // Requests that were already out when we slowed down say nothing of the new pace.
    if (sentAt >= pace.slowedAt) {
      pace.gapMs = Math.min(Math.max(pace.gapMs * 2, GAP_MS.first), GAP_MS.longest);
      pace.slowedAt = now;
    }
    pace.nextAt = Math.max(pace.nextAt, now + Math.min(Math.max(askedMs, PAUSE_MS.shortest), PAUSE_MS.longest));
    this.#paces.set(name, pace);
  }

  markSent(name: string): void {
    const pace = this.#paces.get(name);
    if (!pace) return;
    pace.nextAt = performance.now() + pace.gapMs;
    pace.gapMs *= GAP_MS.easing;
    if (pace.gapMs < 1) this.#paces.delete(name);
  }
}
