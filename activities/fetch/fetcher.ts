import type { Exclusions } from '../../db/exclusions.ts';
import type { Cooldown } from '../../db/work.ts';
import { rejected } from '../outcome.ts';
import { GuardedPool } from '../runtime/guarded-pool.ts';
import { siblingModule } from '../runtime/sibling-module.ts';
import { AddressBook } from './address-book.ts';
import { type Network, portOf, urlProblem } from './address-policy.ts';
import { Connectivity, type Endpoint } from './connectivity.ts';
import { judgePage } from './judge-response.ts';
import { NameServers } from './name-servers.ts';
import { type Limits, Politeness } from './politeness.ts';
import { followRedirects, Requester, type Visit } from './requester.ts';
import { type FetchResult, postponed, type Reply, type Setback } from './results.ts';
import { Robots } from './robots.ts';
import { trySpellings } from './spellings.ts';

export interface FetchSettings {
  userAgent: string;
  /** For a page with its redirects, and again for robots.txt. */
  deadlineMs: number;
  limits: Limits;
  dnsServers: string[];
  /** Non-public ranges that may be dialled. Required, so that no caller gets an open guard by default. */
  allowedNetworks: Network[];
}

export interface FetchOptions {
  /** Once aborted, requests that are out finish and no new ones start. */
  stop?: AbortSignal;
  /** Take the URL as it is, since a page sent us there and no person typed it. */
  exact?: boolean;
  rules?: Visit['rules'];
  narrate?: Visit['narrate'];
  /** Read the body even if it is not HTML. */
  anyType?: boolean;
  /** If the page still meets it, the result is a 304 with no body. */
  condition?: Visit['condition'];
  /** Such a visit may go to a site that its owner has removed. */
  forOwner?: Visit['forOwner'];
}

const HANG_MARGIN_MS = 10_000;
// A larger burst overflows a resolver's socket buffer, and each query that is lost costs a second.
const MAX_LOOKUPS = 200;
const NEVER = new AbortController().signal;

/** Fetches pages for a whole worker, so that its limits hold over all its batches. */
export class Fetcher {
  readonly #deadlineMs: number;
  readonly #nameServers: NameServers;
  readonly #addressBook: AddressBook;
  readonly #politeness: Politeness;
  readonly #threads: GuardedPool;
  readonly #requester: Requester;
  readonly #robots: Robots;
  readonly #exclusions: (() => Promise<Exclusions>) | undefined;

  /** `workingUrls` gives sites that have answered before, which show whether our own network is up. */
  constructor(
    settings: FetchSettings,
    workingUrls: () => Promise<string[]> = async () => [],
    exclusions?: () => Promise<Exclusions>,
  ) {
    const { userAgent, deadlineMs, limits, allowedNetworks } = settings;
    const nameServers = new NameServers(settings.dnsServers);
    const connectivity = new Connectivity(nameServers, async () => this.#endpointsOf(await workingUrls()));
    const lookupsInFlight = Math.min(limits.total, MAX_LOOKUPS);
    const addressBook = new AddressBook({ nameServers, connectivity, allowedNetworks, lookupsInFlight });
    const politeness = new Politeness(limits);
    const threads = new GuardedPool({
      module: siblingModule(import.meta.url, 'thread'),
      threads: 1,
      concurrency: limits.total,
      hangMs: deadlineMs + HANG_MARGIN_MS,
    });
    this.#deadlineMs = deadlineMs;
    this.#exclusions = exclusions;
    this.#nameServers = nameServers;
    this.#addressBook = addressBook;
    this.#politeness = politeness;
    this.#threads = threads;
    this.#requester = new Requester({ addressBook, connectivity, politeness, threads, userAgent });
    this.#robots = new Robots(this.#requester, threads);
  }

  async fetch(address: string, { stop = NEVER, exact, ...options }: FetchOptions = {}): Promise<FetchResult> {
    const url = new URL(address);
    const problem = urlProblem(url);
    if (problem) return rejected('invalid-url', problem);
    const timeLeftMs = { page: this.#deadlineMs, robots: this.#deadlineMs };
    const visit: Visit = { ...options, stop, timeLeftMs, underWay: false, hostsAsked: new Set() };
    if (exact) return this.#fetchPage(url, visit);
    let { hostname } = url;
    return trySpellings(url, (spelling) => {
      // A bare domain that points nowhere uses up all the time for robots.txt, and `www.` may be another server.
      if (spelling.hostname !== hostname) timeLeftMs.robots = this.#deadlineMs;
      hostname = spelling.hostname;
      return this.#fetchPage(spelling, visit);
    });
  }

  cooldowns(address: string): Cooldown[] {
    return this.#politeness.cooldowns(new URL(address).hostname);
  }

  async close(): Promise<void> {
    this.#nameServers.close();
    await this.#threads.close();
  }

  async #fetchPage(start: URL, visit: Visit): Promise<FetchResult> {
    const timeLeftAtStart = visit.timeLeftMs.page;
    const reply = await followRedirects(start, async (url) => {
      const result = await this.#getIfPermitted(url, visit);
      return result.kind === 'postponed' && url !== start ? { ...result, resumeUrl: url.href } : result;
    });
    if (reply.kind !== 'reply') return reply;
    const { url, status, headers, body, isCutShort } = reply;
    const responseMs = Math.round(timeLeftAtStart - visit.timeLeftMs.page);
    const response = { url: url.href, status, headers, responseMs, isCutShort };
    const isUnmodified = status === 304 && visit.condition?.url === url.href;
    return (
      (isUnmodified ? undefined : judgePage(reply, visit.anyType)) ?? {
        kind: 'fetched',
        response,
        body: body ?? new Uint8Array(),
      }
    );
  }

  async #getIfPermitted(url: URL, visit: Visit): Promise<Reply | Setback> {
    visit.exclusions = await this.#exclusions?.();
    const exclusion = visit.exclusions?.covering(url.href)?.reason;
    if (exclusion && !(exclusion === 'opted-out' && visit.forOwner)) return rejected(exclusion);
    const ruling = visit.rules?.ruleOut(url.href);
    if (ruling) return ruling;
    if (visit.stop.aborted) return postponed();
    const advice = await this.#robots.permit(url, visit);
    if (advice.kind !== 'advice') return advice;
    const crawlDelayMs = visit.hostsAsked.has(url.hostname) ? undefined : advice.crawlDelayMs;
    visit.hostsAsked.add(url.hostname);
    return this.#requester.get(url, 'page', visit, crawlDelayMs);
  }

  async #endpointsOf(addresses: string[]): Promise<Endpoint[]> {
    const endpoints = addresses.map(async (address) => {
      const url = new URL(address);
      const lookup = await this.#addressBook.find(url.hostname, true);
      return lookup.kind === 'resolved' ? { address: lookup.addresses[0] as string, port: portOf(url) } : [];
    });
    return (await Promise.all(endpoints)).flat();
  }
}
