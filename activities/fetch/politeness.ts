import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { Cooldown } from '../../db/work.ts';
import { platformOf } from '../candidates/url-key.ts';
import type { Failure } from '../outcome.ts';
import { Gate, Gates } from '../runtime/gate.ts';
import { type Postponed, postponed } from './results.ts';

/** Requests in flight. */
export interface Limits {
  total: number;
  perHost: number;
  perPlatform: number;
  perAddress: number;
}

export interface Turn {
  host: string;
  address: string;
  /** Part of a visit that has begun. It goes ahead of new ones, while its connection is still warm. */
  underWay: boolean;
  /** The gap that the host asks for after this request, if this request counts. */
  crawlDelayMs?: number;
  stop: AbortSignal;
}

/** How often a host or platform may be asked. */
interface Pace {
  nextAt: number;
  gapMs: number;
  slowedAt: number;
  lastOffender?: string;
}

// A batch ends with its last fetch, so a longer wait is spent in the queue instead.
const LONGEST_SLEEP_MS = 2_000;
const PATIENCE_MS = 8_000;

const HOST_BACKOFF_MS = 10_000;
const PLATFORM_BACKOFF_MS = 1_000;
const LONGEST_PLATFORM_BACKOFF_MS = 10 * 60_000;
const PLATFORM_GAP_MS = { first: 50, longest: 2_000, easing: 0.97 };

/** Decides when a request may go out. One slow host or platform holds only its own places, never the shared ones. */
export class Politeness {
  readonly #slots: Gate;
  readonly #hosts: Gates;
  readonly #platforms: Gates;
  readonly #addresses: Gates;
  readonly #hostsFreeAt = new LRUCache<string, number>({ max: 50_000 });
  readonly #platformPaces = new LRUCache<string, Pace>({ max: 10_000 });

  constructor(limits: Limits) {
    this.#slots = new Gate(limits.total);
    this.#hosts = new Gates(limits.perHost);
    this.#platforms = new Gates(limits.perPlatform);
    this.#addresses = new Gates(limits.perAddress);
  }

  async inTurn<T>(turn: Turn, send: () => Promise<T>): Promise<T | Postponed> {
    const { host, address, underWay, stop } = turn;
    const platform = platformOf(host);
    const givesUpAt = underWay ? Number.POSITIVE_INFINITY : performance.now() + PATIENCE_MS;

    // The pace is checked last, so that no queue can bunch up requests which were spaced out before it.
    const sendIfDue = async (): Promise<{ sent: T } | { waitMs: number }> => {
      const waitMs = this.#waitFor(turn, platform);
      if (waitMs > 0 || stop.aborted) return { waitMs };
      this.#markSent(turn, platform);
      return { sent: await send() };
    };
    const takeSlot = async (): ReturnType<typeof sendIfDue> => {
      const waitMs = this.#waitFor(turn, platform);
      if (waitMs > 0 || stop.aborted || performance.now() > givesUpAt) return { waitMs };
      // A crowded platform has few places, and would crawl if each also stood in the long line.
      return this.#slots.run(sendIfDue, underWay || this.#platforms.load(platform) > 1);
    };
    const takeAddress = (): ReturnType<typeof sendIfDue> => this.#addresses.run(address, takeSlot, underWay);
    const takePlatform = (): ReturnType<typeof sendIfDue> => this.#platforms.run(platform, takeAddress, underWay);

    for (const sleepsUntil = performance.now() + PATIENCE_MS; ; ) {
      const result = await this.#hosts.run(host, takePlatform, underWay);
      if ('sent' in result) return result.sent;
      const { waitMs } = result;
      if (stop.aborted || waitMs > LONGEST_SLEEP_MS || performance.now() + waitMs > sleepsUntil)
        return postponed(waitMs);
      await sleep(waitMs);
    }
  }

  /** Whether more than one request is out or waiting for a host. */
  isShared(host: string): boolean {
    return this.#hosts.load(host) > 1;
  }

  /** Takes note of a 429, or a `Retry-After`, in answer to a request sent at `sentAt`. */
  backOff(host: string, { reason, retryAfterMs }: Failure, sentAt: number): void {
    const now = performance.now();
    if (reason !== 'rate-limited' && retryAfterMs === undefined) return;
    this.#holdHost(host, retryAfterMs ?? HOST_BACKOFF_MS);
    if (reason !== 'rate-limited') return;

    const platform = platformOf(host);
    const pace = this.#platformPaces.get(platform) ?? { nextAt: 0, gapMs: 0, slowedAt: 0 };
    // Requests that were already out when we slowed down say nothing of the new pace.
    if (sentAt >= pace.slowedAt) {
      pace.gapMs = Math.min(Math.max(pace.gapMs * 2, PLATFORM_GAP_MS.first), PLATFORM_GAP_MS.longest);
      pace.slowedAt = now;
    }
    // One site's Retry-After speaks for that site. A second site's speaks for the platform.
    const asked = pace.lastOffender && pace.lastOffender !== host ? (retryAfterMs ?? 0) : 0;
    const pauseMs = Math.min(Math.max(asked, PLATFORM_BACKOFF_MS), LONGEST_PLATFORM_BACKOFF_MS);
    this.#platformPaces.set(platform, { ...pace, nextAt: Math.max(pace.nextAt, now + pauseMs), lastOffender: host });
  }

  /** The waits now in force for a host, for other workers to keep to as well. */
  cooldowns(host: string): Cooldown[] {
    const platform = platformOf(host);
    const now = performance.now();
    return [
      { name: host, ms: (this.#hostsFreeAt.get(host) ?? 0) - now },
      { name: `*.${platform}`, ms: (this.#platformPaces.get(platform)?.nextAt ?? 0) - now },
    ].filter(({ ms }) => ms > 0);
  }

  #waitFor({ host, underWay, crawlDelayMs }: Turn, platform: string): number {
    // The redirects of one visit are not held to its own Crawl-delay, or it could never finish.
    const hostFreeAt = underWay && crawlDelayMs === undefined ? 0 : (this.#hostsFreeAt.get(host) ?? 0);
    return Math.max(0, Math.max(hostFreeAt, this.#platformPaces.get(platform)?.nextAt ?? 0) - performance.now());
  }

  #markSent({ host, crawlDelayMs }: Turn, platform: string): void {
    if (crawlDelayMs) this.#holdHost(host, crawlDelayMs);
    const pace = this.#platformPaces.get(platform);
    if (!pace) return;
    pace.nextAt = performance.now() + pace.gapMs;
    pace.gapMs *= PLATFORM_GAP_MS.easing;
    if (pace.gapMs < 1) this.#platformPaces.delete(platform);
  }

  #holdHost(host: string, ms: number): void {
    this.#hostsFreeAt.set(host, Math.max(this.#hostsFreeAt.get(host) ?? 0, performance.now() + ms));
  }
}
