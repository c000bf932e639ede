import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { Cooldown } from '../../db/work.ts';
import { platformOf } from '../candidates/url-key.ts';
import type { Failure } from '../outcome.ts';
import { type Gate, Gates } from '../runtime/gate.ts';
import { Paces } from './pace.ts';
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

// A batch ends with its last fetch, so a longer wait is spent in the queue instead.
const LONGEST_SLEEP_MS = 2_000;
const PATIENCE_MS = 8_000;

const HOST_BACKOFF_MS = 10_000;
// A CDN's address serves many customers, each with limits of their own. This many in a row speak for the address.
const DOMAINS_TO_SLOW_AN_ADDRESS = 3;

/** The names under which platforms and addresses are paced, cooled down and doubted. */
export const platformScope = (host: string): string => `*.${platformOf(host)}`;
export const addressScope = (address: string): string => `@${address}`;

/** Decides when a request may go out. One slow host or platform holds only its own places, never the shared ones. */
export class Politeness {
  readonly #inSlot: Gate['run'];
  readonly #hosts: Gates;
  readonly #platforms: Gates;
  readonly #addresses: Gates;
  readonly #hostsFreeAt = new LRUCache<string, number>({ max: 50_000 });
  readonly #paces = new Paces();
  /** By platform, the last host that answered 429. */
  readonly #lastRefusers = new LRUCache<string, string>({ max: 10_000, ttl: 10 * 60_000 });
  /** By address, the domains that have answered 429 since it last served a page. */
  readonly #refusingDomains = new LRUCache<string, Set<string>>({ max: 10_000, ttl: 10 * 60_000 });

  /** `inSlot` keeps to the worker's own limits. */
  constructor(limits: Limits, inSlot: Gate['run']) {
    this.#inSlot = inSlot;
    this.#hosts = new Gates(limits.perHost);
    this.#platforms = new Gates(limits.perPlatform);
    this.#addresses = new Gates(limits.perAddress);
  }

  async inTurn<T>(turn: Turn, send: () => Promise<T>): Promise<T | Postponed> {
    const { host, address, underWay, stop } = turn;
    const platform = platformScope(host);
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
      return this.#inSlot(sendIfDue, underWay || this.#platforms.load(platform) > 1);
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
  backOff({ host, address }: Pick<Turn, 'host' | 'address'>, { reason, retryAfterMs }: Failure, sentAt: number): void {
    if (reason !== 'rate-limited' && retryAfterMs === undefined) return;
    this.#holdHost(host, retryAfterMs ?? HOST_BACKOFF_MS);
    if (reason !== 'rate-limited') return;

    // One site's Retry-After speaks for that site. A second site's speaks for the platform.
    const platform = platformScope(host);
    const isSecond = (this.#lastRefusers.get(platform) ?? host) !== host;
    this.#lastRefusers.set(platform, host);
    this.#paces.slow(platform, sentAt, isSecond ? (retryAfterMs ?? 0) : 0);

    const domains = this.#refusingDomains.get(address) ?? new Set();
    if (domains.size < DOMAINS_TO_SLOW_AN_ADDRESS) domains.add(platform);
    this.#refusingDomains.set(address, domains);
    if (domains.size === DOMAINS_TO_SLOW_AN_ADDRESS) this.#paces.slow(addressScope(address), sentAt, retryAfterMs ?? 0);
  }

  served(address: string): void {
    this.#refusingDomains.delete(address);
  }

  /** The waits now in force for a host, for other workers to keep to as well. */
  cooldowns(host: string, address?: string): Cooldown[] {
    const now = performance.now();
    const scopes = [platformScope(host), ...(address ? [addressScope(address)] : [])];
    return [
      { name: host, ms: (this.#hostsFreeAt.get(host) ?? 0) - now },
      ...scopes.map((name) => ({ name, ms: this.#paces.nextAt(name) - now })),
    ].filter(({ ms }) => ms > 0);
  }

  #waitFor({ host, address, underWay, crawlDelayMs }: Turn, platform: string): number {
    // The redirects of one visit are not held to its own Crawl-delay, or it could never finish.
    const hostFreeAt = underWay && crawlDelayMs === undefined ? 0 : (this.#hostsFreeAt.get(host) ?? 0);
    const freeAt = Math.max(hostFreeAt, this.#paces.nextAt(platform), this.#paces.nextAt(addressScope(address)));
    return Math.max(0, freeAt - performance.now());
  }

  #markSent({ host, address, crawlDelayMs }: Turn, platform: string): void {
    if (crawlDelayMs) this.#holdHost(host, crawlDelayMs);
    this.#paces.markSent(platform);
    this.#paces.markSent(addressScope(address));
  }

  #holdHost(host: string, ms: number): void {
    this.#hostsFreeAt.set(host, Math.max(this.#hostsFreeAt.get(host) ?? 0, performance.now() + ms));
  }
}
