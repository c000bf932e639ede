import type { Exclusions } from '../../db/exclusions/exclusions.ts';
import type { Lease } from '../../db/queue/batches.ts';
import type { Cooldown } from '../../db/queue/cooldowns.ts';
import { rejected } from '../outcome.ts';
import { GuardedPool } from '../runtime/guarded-pool.ts';
import { siblingModule } from '../runtime/sibling-module.ts';
import { Admission } from './admission.ts';
import { Congestion } from './congestion/congestion.ts';
import { Window } from './congestion/window.ts';
import { type AddressLookup, cachedAddresses } from './dns/address-cache.ts';
import { type Network, urlProblem } from './dns/address-policy.ts';
import { pacedLookups } from './dns/lookups.ts';
import { NameServers } from './dns/name-servers.ts';
import { Backlog, LONGEST_WAIT_FOR_ROOM_MS } from './http/backlog.ts';
import { Requester } from './http/requester.ts';
import { Intake } from './intake.ts';
import { judgePage } from './judge-response.ts';
import { type Limits, Politeness } from './politeness/politeness.ts';
import { followRedirects } from './redirects.ts';
import { type Contact, type FetchResult, type NotFetched, postponed, type Reply } from './results.ts';
import { createRobotsCheck, type RobotsCheck } from './robots/robots.ts';
import { trySpellings } from './spellings.ts';
import type { FetchOptions, Visit } from './visit.ts';

export interface FetchSettings {
  userAgent: string;
  /** For a page with its redirects, and again for robots.txt. */
  deadlineMs: number;
  limits: Limits;
  dnsServers: string[];
  /** Non-public ranges that may be dialled. Required, so that no caller gets an open guard by default. */
  allowedNetworks: Network[];
}

const HANG_MARGIN_MS = LONGEST_WAIT_FOR_ROOM_MS + 5_000;
const NEVER = new AbortController().signal;

/** Fetches pages for a whole worker, so that its limits apply over all its batches. */
export class Fetcher {
  /** Callers count their unsaved bodies here, so that fetching slows down when saving falls behind. */
  readonly backlog = new Backlog();
  /** Callers list here the batches that they are fetching, to tell them from those of other workers. */
  readonly leases = new Set<Lease>();
  readonly politeness: Politeness;
  readonly intake = new Intake();
  readonly #deadlineMs: number;
  readonly #nameServers: NameServers;
  readonly #threads: GuardedPool;
  readonly #requester: Requester;
  readonly #checkRobots: RobotsCheck;
  readonly #exclusions: (() => Promise<Exclusions>) | undefined;

  constructor(settings: FetchSettings, exclusions?: () => Promise<Exclusions>) {
    const { userAgent, deadlineMs, limits, allowedNetworks } = settings;
    const { backlog } = this;
    const nameServers = new NameServers(settings.dnsServers);
    const findAddress = cachedAddresses(pacedLookups(nameServers, limits.total), allowedNetworks);
    const window = new Window(limits.total);
    const congestion = new Congestion(window, deadlineMs);
    const threads = new GuardedPool({
      module: siblingModule(import.meta.url, 'thread'),
      threads: 1,
      concurrency: limits.total,
      hangMs: deadlineMs + HANG_MARGIN_MS,
      workerData: backlog.buffer,
    });
    const admission = new Admission(() => threads.run('ping', undefined));
    const politeness = new Politeness(limits, async (task, { underWay, isCrowded }) => {
      const urgent = underWay || isCrowded;
      if (isCrowded) admission.bypass();
      this.intake.countQueued(1);
      if (!urgent) await admission.enter();
      return window.run(() => {
        this.intake.countQueued(-1);
        return backlog.isFull ? backlog.room(urgent).then(task) : task();
      }, urgent);
    });
    this.#deadlineMs = deadlineMs;
    this.#exclusions = exclusions;
    this.#nameServers = nameServers;
    this.politeness = politeness;
    this.#threads = threads;
    this.#requester = new Requester({ findAddress, politeness, window, congestion, threads, userAgent });
    this.#checkRobots = createRobotsCheck(this.#requester, threads);
  }

  async fetch(address: string, options: FetchOptions = {}): Promise<FetchResult & { contact?: Contact }> {
    const url = new URL(address);
    const problem = urlProblem(url);
    if (problem) return rejected('invalid-url', problem);
    const visit = this.#begin(options);
    const { contact } = visit;
    if (options.exact) return { ...(await this.#fetchPage(url, visit)), contact };

    const attempt = async (spelling: URL): Promise<FetchResult> => {
      // Each spelling gets a new deadline for robots.txt: a dead one uses it up, and the next may be another server.
      visit.timeLeftMs.robots = this.#deadlineMs;
      const result = await this.#fetchPage(spelling, visit);
      // An explicit port serves only one scheme, so HTTP there does not mean that HTTPS failed.
      if (spelling.protocol === 'http:' && !url.port && result.kind === 'fetched') {
        contact.lacksHttps = result.response.url.startsWith('http:');
      }
      return result;
    };
    return { ...(await trySpellings(url, attempt, options.willRetry)), contact };
  }

  /** What the resolver says of a site now. */
  lookUp(address: string): Promise<AddressLookup> {
    return this.#requester.lookUp(new URL(address), this.#begin({ urgent: true }));
  }

  /** Whether a site's server answers now, by the request that costs it least. */
  async ping(address: string): Promise<Reply | NotFetched> {
    const visit = { ...this.#begin({ urgent: true }), exclusions: await this.#exclusions?.() };
    const exclusion = visit.exclusions?.covering(address);
    if (exclusion) return rejected(exclusion.reason);
    return this.#requester.get(new URL('/robots.txt', address), 'robots', visit, 0);
  }

  /** The cooldowns now in force for a site, and for its IP address if that is given. */
  cooldowns(url: string, address?: string): Cooldown[] {
    return this.politeness.cooldowns(new URL(url).hostname, address);
  }

  async close(): Promise<void> {
    this.#nameServers.close();
    await this.#threads.close();
  }

  #begin(options: FetchOptions): Visit {
    const { stop = NEVER, urgent = false, contact = {} } = options;
    const since = options.since ?? options.forOwner?.since ?? performance.now();
    const timeLeftMs = { page: this.#deadlineMs, robots: this.#deadlineMs, issuer: this.#deadlineMs };
    return { ...options, stop, since, timeLeftMs, underWay: urgent, hostsAsked: new Set(), contact };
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
    const failure = isUnmodified ? undefined : judgePage(reply, visit.anyType);
    return failure ?? { kind: 'fetched', response, body: body ?? new Uint8Array() };
  }

  async #getIfPermitted(url: URL, visit: Visit): Promise<Reply | NotFetched> {
    visit.exclusions = await this.#exclusions?.();
    const exclusion = visit.exclusions?.covering(url.href)?.reason;
    if (exclusion && !(exclusion === 'opted-out' && visit.forOwner)) return rejected(exclusion);
    const ruledOut = visit.rules?.ruleOut(url.href);
    if (ruledOut) return ruledOut;
    if (visit.stop.aborted) return postponed();
    const failure = visit.contact.address ? undefined : await this.#locate(url, visit);
    if (failure) return failure;

    const advice = await this.#checkRobots(url, visit);
    if (advice.kind !== 'advice') return advice;
    const crawlDelayMs = visit.hostsAsked.has(url.hostname) ? undefined : advice.crawlDelayMs;
    visit.hostsAsked.add(url.hostname);
    return this.#requester.get(url, 'page', visit, crawlDelayMs);
  }

  /** Records the site's IP address. The download of robots.txt cannot, since another visit may be making it. */
  async #locate(url: URL, visit: Visit): Promise<NotFetched | undefined> {
    const { at, ...lookup } = await this.#requester.lookUp(url, visit);
    visit.onLocated?.();
    // A failed look-up of `www.` keeps the first one's time: these come in a bunch, which would look like a DNS outage.
    if (lookup.kind === 'resolved' || visit.contact.lookedUpAt === undefined) visit.contact.lookedUpAt = at;
    if (lookup.kind !== 'resolved') return lookup;
    visit.contact.address = lookup.addresses[0] as string;
    const blocked = visit.checkAddress?.(visit.contact.address);
    if (!blocked) visit.contact.sentAt = Date.now();
    return blocked;
  }
}
