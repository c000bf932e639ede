import type { Exclusions } from '../../db/exclusions.ts';
import { type Failure, rejected } from '../outcome.ts';
import type { GuardedPool } from '../runtime/guarded-pool.ts';
import type { AddressBook } from './address-book.ts';
import { portOf, urlProblem } from './address-policy.ts';
import type { Connectivity } from './connectivity.ts';
import type { GetRequest, GetResult } from './http-get.ts';
import { isRedirect, passingTrouble } from './judge-response.ts';
import { isLocalShortage } from './network-errors.ts';
import type { Politeness } from './politeness.ts';
import type { Reply, Setback } from './results.ts';
import type { RobotsFile } from './robots-rules.ts';
import { type Condition, conditionalHeaders } from './validators.ts';

/** One candidate's requests. */
export interface Visit {
  stop: AbortSignal;
  /** What is left of the deadline. It runs only while a request is out, so our own queues cost a site nothing. */
  timeLeftMs: Record<GetRequest['want'], number>;
  underWay: boolean;
  /** Hosts that have been asked for a page. */
  hostsAsked: Set<string>;
  /** Consulted before any request for a page, redirects included. */
  rules?: { ruleOut(url: string): Failure | undefined };
  exclusions?: Exclusions;
  anyType?: boolean;
  condition?: Condition | null;
  /** A visit in search of an owner's word. It hears each robots.txt, as read no earlier than `since`. */
  forOwner?: { since: number; hear(file: RobotsFile | undefined, page: URL): void };
  /** Tells a person what is happening. */
  narrate?: (step: string) => void;
}

export interface RequesterParts {
  addressBook: AddressBook;
  connectivity: Connectivity;
  politeness: Politeness;
  threads: GuardedPool;
  userAgent: string;
}

// As many as browsers follow.
const MAX_REDIRECTS = 20;

/** The one door to the open web. Every request is checked, resolved and rationed here. */
export class Requester {
  readonly #parts: RequesterParts;

  constructor(parts: RequesterParts) {
    this.#parts = parts;
  }

  async get(url: URL, want: GetRequest['want'], visit: Visit, crawlDelayMs?: number): Promise<Reply | Setback> {
    const { addressBook, politeness } = this.#parts;
    const problem = urlProblem(url);
    if (problem) return rejected('invalid-url', problem);

    // Pages have been tested already, but a robots.txt may redirect too.
    if (want === 'robots' && visit.exclusions?.covering(url.href)?.reason === 'blocked') return rejected('blocked');

    const lookup = await addressBook.find(url.hostname, visit.underWay);
    if (lookup.kind !== 'resolved') {
      visit.narrate?.(`DNS ${url.hostname}: ${describe(lookup)}`);
      return lookup;
    }
    const { addresses } = lookup;
    const turn = { ...visit, host: url.hostname, address: addresses[0] as string, crawlDelayMs };
    return politeness.inTurn(turn, () => this.#send(url, addresses, want, visit));
  }

  async #send(url: URL, addresses: string[], want: GetRequest['want'], visit: Visit): Promise<Reply | Setback> {
    const { connectivity, politeness, threads, userAgent } = this.#parts;
    const { outage } = connectivity;
    if (outage) return outage;

    const sentAt = performance.now();
    const request: GetRequest = {
      url: url.href,
      addresses,
      want,
      userAgent,
      timeoutMs: visit.timeLeftMs[want],
      anyType: visit.anyType,
      conditions: conditionalHeaders(url, visit.condition),
      isLast: want === 'page' && !politeness.isShared(url.hostname),
    };
    const { elapsedMs = 0, ...result }: GetResult = await threads.run<GetResult>('httpGet', request);
    visit.underWay = true;
    visit.timeLeftMs[want] -= elapsedMs;
    visit.narrate?.(`GET ${url.href} (${addresses[0]}): ${describe(result)}, ${Math.round(elapsedMs)} ms`);

    const endpoint = { address: addresses[0] as string, port: portOf(url) };
    if (result.kind === 'reply') {
      connectivity.connected(endpoint);
      const trouble = passingTrouble(result);
      if (trouble) politeness.backOff(url.hostname, trouble, sentAt);
      return result;
    }
    if (isLocalShortage(result)) {
      return connectivity.declareOutage(
        `This machine is out of sockets (${result.detail}); lower HOMESCROLL_IN_FLIGHT.`,
      );
    }
    const neverConnected = result.reason === 'unreachable' || result.reason === 'connection-refused';
    return neverConnected ? connectivity.confirmConnectFailure(result, endpoint, sentAt) : result;
  }
}

/** Calls `get` along a chain of redirects, and returns the last reply with its address. */
export async function followRedirects(
  start: URL,
  get: (url: URL) => Promise<Reply | Setback>,
): Promise<(Reply & { url: URL }) | (Setback & { redirected?: true })> {
  const seen = new Set<string>();
  for (let url = start; ; ) {
    const reply = await get(url);
    if (reply.kind !== 'reply') return seen.size > 0 ? { ...reply, redirected: true } : reply;
    if (!isRedirect(reply)) return { ...reply, url };
    seen.add(url.href);

    // Header values arrive a byte to a character, and raw UTF-8 in one is percent-encoded as those bytes.
    const location = reply.headers.location?.replace(/[\x80-\xff]/g, (byte) => encodeByte(byte)) ?? '';
    const next = URL.parse(location, url.href);
    if (!next) return rejected('bad-redirect', 'the Location is not a URL');
    next.hash = '';
    // With no cookies kept, as in a cross-site frame, a repeated address gives the same answer again.
    const problem = seen.has(next.href) || seen.size > MAX_REDIRECTS ? 'they never end' : urlProblem(next);
    if (problem) return rejected('bad-redirect', problem);
    url = next;
  }
}

const encodeByte = (byte: string): string => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`;

function describe(result: Reply | Setback): string {
  if (result.kind === 'postponed') return result.outage ?? 'put off';
  if (result.kind !== 'reply') return result.detail ? `${result.reason} (${result.detail})` : result.reason;
  return result.body ? `HTTP ${result.status}, ${result.body.length} bytes` : `HTTP ${result.status}`;
}
