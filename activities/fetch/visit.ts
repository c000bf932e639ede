import type { Exclusions } from '../../db/exclusions/exclusions.ts';
import type { Failure } from '../outcome.ts';
import type { Contact, NotFetched } from './results.ts';
import type { RobotsFile } from './robots/rules.ts';
import type { Condition } from './validators.ts';

export interface FetchOptions {
  /** Once aborted, requests that are out finish and no new ones start. */
  stop?: AbortSignal;
  /** Try no other spellings, since the URL came from a page and not from a person. */
  exact?: boolean;
  /** The caller will retry a temporary failure of HTTPS, so plain HTTP is not tried instead. */
  willRetry?: boolean;
  /** The site has failed before, so another failure says nothing of its platform. */
  isRetry?: boolean;
  /** Cached DNS answers, and robots.txt files that forbid the URL, are fetched again if older. By default, now. */
  since?: number;
  /** Any cached robots.txt older than `since` is fetched again. */
  afresh?: boolean;
  /** Goes ahead of the visits that are waiting. */
  urgent?: boolean;
  /** Consulted before any request for a page, redirects included. */
  rules?: { ruleOut(url: string): Failure | undefined };
  /** Called once the site's IP address is known, before any request. A result ends the visit. */
  checkAddress?: (address: string) => NotFetched | undefined;
  /** Called when the site's name has been looked up, whatever the answer. */
  onLocated?: () => void;
  /** Read the body even if it is not HTML. */
  anyType?: boolean;
  /** Makes the request conditional: an unchanged page gives a 304 with no body. */
  condition?: Condition | null;
  /** A check for an owner's directive. It may visit a removed site, and reports each robots.txt as of `since`. */
  forOwner?: { since: number; onRobots(file: RobotsFile | undefined, page: URL): void };
  /** Filled in as the visit goes. */
  contact?: Contact;
  /** Receives a description of each step, for `inspect`. */
  narrate?: (step: string) => void;
}

/** One candidate's requests. */
export interface Visit extends FetchOptions {
  stop: AbortSignal;
  since: number;
  /** What is left of the deadline. It runs only while a request is out, so our own queues cost a site nothing. */
  timeLeftMs: Record<'page' | 'robots' | 'issuer', number>;
  underWay: boolean;
  /** Hosts that have been asked for a page, whose Crawl-delay does not apply again in this visit. */
  hostsAsked: Set<string>;
  exclusions?: Exclusions;
  contact: Contact;
}
