import { LRUCache } from 'lru-cache';
import type { StageResults } from '../stage-results.ts';

type Item = { id: number; stageResults: StageResults };

// Longer than a stage waits for the next, unless that has run on another worker.
const KEPT_MS = 60_000;

/** Keeps what a stage has made for the next one, which usually runs on the same worker. Anything may be missing. */
export class Handover<Made extends object> {
  readonly #kept: LRUCache<string, Made>;
  readonly #maxBytes: number;
  readonly #bytesOf: (made: Made) => number;

  constructor(maxBytes: number, bytesOf: (made: Made) => number) {
    this.#kept = new LRUCache({ maxSize: maxBytes, ttl: KEPT_MS, ttlAutopurge: true });
    this.#maxBytes = maxBytes;
    this.#bytesOf = bytesOf;
  }

  keep(item: Item, made: Made): void {
    const size = 1 + this.#bytesOf(made);
    // The oldest is needed soonest, so it does not make way for the newest.
    if (this.#kept.calculatedSize + size <= this.#maxBytes) this.#kept.set(keyOf(item), made, { size });
  }

  has(item: Item): boolean {
    return this.#kept.has(keyOf(item));
  }

  /** Gives up what it has, by id. */
  take(items: Item[]): { found: Map<number, Made>; missing: Item[] } {
    const found = new Map<number, Made>();
    for (const item of items) {
      const made = this.#kept.get(keyOf(item));
      if (made) found.set(item.id, made);
      this.#kept.delete(keyOf(item));
    }
    return { found, missing: items.filter(({ id }) => !found.has(id)) };
  }
}

/** With the time of its request, since another worker may have fetched the candidate again. */
const keyOf = ({ id, stageResults }: Item): string => `${id} ${stageResults.contact?.sentAt}`;
