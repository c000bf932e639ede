import type { Doubt } from '../../db/queue/batch-items.ts';
import { LONGEST_WAIT_MS } from '../../db/queue/due.ts';
import type { Page } from '../convert/page.ts';
import type { Contact } from '../fetch/results.ts';
import type { Failure } from '../outcome.ts';
import type { StageResults } from '../stage-results.ts';

/** What one visit found, as far as that can show an outage. With neither `failure` nor `page`, the site worked. */
export interface Observation {
  id: number;
  url: string;
  /** The candidate's own host, wherever its redirects led. */
  host: string;
  doubt: Doubt | null;
  contact: Contact;
  failure?: Failure;
  page?: {
    url: string;
    opening: string;
    isPersonal: boolean;
    /** It may be a captive portal's or a platform's page, since nothing shows that it is the site's own. */
    mayStandIn: boolean;
  };
  /** It was not tried, or leads on to another page, and so shows nothing. */
  isUnfinished?: boolean;
  /** Why it was not tried, if that concerns the whole crawl. */
  outage?: string;
  /** A page was fetched, whatever the later stages made of it. */
  wasFetched?: boolean;
  /** It is in another part of the same batch. It gives context, is not under review, and has not been converted. */
  isNeighbour?: boolean;
}

type Item = Pick<Observation, 'id' | 'url' | 'host' | 'doubt'> & { stageResults: StageResults };

/** Enough of a page's text to tell it from another's. */
export const OPENING_LENGTH = 400;

/** `seen` is the item's page, unless it has none or is known to be the site's own. */
export function observationOf(
  { id, url, host, doubt, stageResults }: Item,
  seen?: { page: Pick<Page, 'title' | 'text'>; isPersonal: boolean; hasChanged?: boolean },
): Observation {
  const { contact = {}, ending, response } = stageResults;
  const observation = { id, url, host, doubt, contact, wasFetched: response !== undefined };
  if (seen) {
    const opening = seen.page.text.slice(0, OPENING_LENGTH) || seen.page.title;
    const finalUrl = response?.url ?? url;
    // Companies that share a template still put their own names in the title.
    const name = host.replace(/^www\./, '').split('.')[0] as string;
    const namesItself = name.length > 2 && seen.page.title.toLowerCase().includes(name);
    const isOwn = namesItself && !contact.robotsIsPage && !seen.hasChanged && new URL(finalUrl).hostname === host;
    return { ...observation, page: { url: finalUrl, opening, isPersonal: seen.isPersonal, mayStandIn: !isOwn } };
  }
  if (response?.status === 304 || (response && !ending)) return observation;
  if (ending?.kind === 'postponed') return { ...observation, isUnfinished: true, outage: ending.outage };
  if (!ending || ending.kind === 'refresh') return { ...observation, isUnfinished: true };
  // A site that asks for so long a wait is not retried, so there is nothing to doubt.
  if ((ending.retryAfterMs ?? 0) > LONGEST_WAIT_MS) return { ...observation, isUnfinished: true };
  return { ...observation, failure: ending };
}
