// Turns a batch item's stage results into its settlement: accepted, rejected, or pending another try.

import type { BatchItem } from '../../db/queue/batch-items.ts';
import { LONGEST_WAIT_MS } from '../../db/queue/due.ts';
import type { Settlement } from '../../db/queue/settlement.ts';
import type { Draft, Page } from '../convert/page.ts';
import { postponed } from '../fetch/results.ts';
import { type Validators, validatorsIn } from '../fetch/validators.ts';
import { ratePage } from '../quality/page-model.ts';
import type { StageResults } from '../stage-results.ts';
import { isWithin } from '../urls/is-within.ts';
import { siteKey } from '../urls/keys.ts';
import { normalizeUrl } from '../urls/normalize-url.ts';
import { type FramePolicy, NOBODY } from '../validate/frame-policy.ts';
import { describeSite } from './describe/describe-site.ts';
import type { Subject, Verdict } from './verdict.ts';

export type Item = BatchItem<StageResults>;

export const MAX_REFRESHES = 5;
// A fetch that is postponed between two redirects resumes from there, so only this count can end a redirect loop.
const MAX_RESUMES = 8;
// Below this score the built-in model is sure, and a rejected page is not worth its disk space.
const DOUBTFUL_FROM = 0.1;

/** All that is needed to settle a candidate once there is a verdict. It is what waits in the LLM's queue. */
export interface Visited<Made = Page> extends Subject<Made>, Validators {
  responseMs: number;
  framePolicy: FramePolicy;
  /** The built-in model differs from an earlier LLM's verdict on it, so only the LLM may settle it. */
  isDisputed?: boolean;
}

/** A frameset stands for a frame in its own folder, so that the reader gets its menu too. Any other is a site itself. */
export const shownAt = (url: string, frameset: string | undefined): string =>
  frameset && isWithin(url, new URL('.', frameset).href) ? frameset : url;

export function visitedOf<Made extends Draft | Page>(
  { response, framePolicy, frameset }: Required<StageResults>,
  page: Made,
): Visited<Made> {
  const shown = shownAt(response.url, frameset);
  const normal = normalizeUrl(shown);
  const url = 'url' in normal ? normal.url : shown;
  return {
    url,
    page,
    framePolicy: page.hidesInFrame ? NOBODY : framePolicy,
    responseMs: response.responseMs,
    ...(shown === response.url && validatorsIn(response.headers)),
  };
}

/** The LLM's rejections are kept too, since another definition of personal may reverse them. */
export const keepsPage = ({ personal, score, opinion }: Verdict): boolean =>
  personal || score >= DOUBTFUL_FROM || opinion !== undefined;

export function settleRejected(
  id: number,
  { responseMs }: Visited<unknown>,
  { score, by }: Verdict,
): Settlement & { status: 'rejected' } {
  return { id, responseMs, personalScore: score, classifiedBy: by, status: 'rejected', reason: 'not-personal' };
}

export function settleVerdict(id: number, visited: Visited, verdict: Verdict): Settlement {
  if (!verdict.personal)
    return { ...settleRejected(id, visited, verdict), ...(keepsPage(verdict) && { page: visited }) };

  const { url, page, framePolicy, responseMs, etag, lastModified } = visited;
  const evidence = { id, responseMs, personalScore: verdict.score, classifiedBy: verdict.by };
  const description = describeSite(visited, verdict.opinion);
  const signals = [...page.signals, ...(page.ties ?? [])];
  const site = { ...page, ...description, signals, key: siteKey(new URL(url)), url, framePolicy, etag, lastModified };
  return {
    ...evidence,
    status: 'accepted',
    site: { ...site, rated: ratePage(site), llmRating: verdict.opinion?.rating },
  };
}

/** Neither a yes nor a no: it has a reason of its own, and keeps the built-in model's score. */
export function settleUnclassifiable(id: number, visited: Visited, verdict: Verdict, detail?: string): Settlement {
  const evidence = { responseMs: visited.responseMs, personalScore: verdict.score, classifiedBy: verdict.by };
  return { id, status: 'rejected', reason: 'unclassifiable', detail, page: visited, ...evidence };
}

/** For an item that gave no page. `retryDelaysMs` has the wait before each further attempt, and so bounds them. */
export function settleDropped(item: Item, retryDelaysMs: number[]): Settlement {
  const { id, stageResults, attempts, refreshes } = item;
  const frameset = item.frameset ?? undefined;
  // A row with no ending was never started, because its shard wound down.
  const { ending = postponed(), response } = stageResults;
  const row = { id, responseMs: response?.responseMs };

  switch (ending.kind) {
    case 'rejected':
      return { ...row, status: 'rejected', reason: ending.reason, detail: ending.detail, classifiedBy: ending.by };
    case 'deferred': {
      const { reason, detail, retryAfterMs = 0 } = ending;
      const backoffMs = stageResults.isLastTry ? undefined : retryDelaysMs[attempts];
      if (backoffMs === undefined || retryAfterMs > LONGEST_WAIT_MS)
        return { ...row, status: 'rejected', reason, detail };
      return { ...row, status: 'pending', reason, detail, delayMs: Math.max(backoffMs, retryAfterMs) };
    }
    case 'postponed':
      if (ending.resumeUrl && refreshes >= MAX_RESUMES)
        return { ...row, status: 'rejected', reason: 'bad-redirect', detail: 'they never end' };
      return ending.delayMs > LONGEST_WAIT_MS
        ? { ...row, status: 'rejected', reason: 'rate-limited', detail: 'asked to wait for over an hour' }
        : { ...row, status: 'pending', delayMs: ending.delayMs, refreshUrl: ending.resumeUrl, frameset };
    case 'refresh':
      return refreshes < MAX_REFRESHES
        ? { ...row, status: 'pending', delayMs: 0, refreshUrl: ending.url, frameset: frameset ?? ending.frameset }
        : { ...row, status: 'rejected', reason: 'bad-redirect', detail: 'its pages send visitors on without end' };
  }
}
