import { setTimeout as sleep } from 'node:timers/promises';
import {
  CancelledFailure,
  type Client,
  isGrpcServiceError,
  ServiceError,
  TerminatedFailure,
  WorkflowFailedError,
} from '@temporalio/client';
import { type CrawlHandle, withDeadline } from '../../api/temporal.ts';
import type { Db } from '../../db/connection/database.ts';
import { readCounts } from '../../db/crawls/counts.ts';
import { harvestNews } from '../../workflows/support/details.ts';
import { progressQuery } from '../../workflows/support/messages.ts';
import type { Progress } from '../../workflows/types/crawl.ts';
import { forecaster, lastToEnd } from '../estimate/forecaster.ts';
import { BadRows } from '../output/bad-rows.ts';
import { commandToRun, crawlToShow, createProgressBar, totalOf } from '../output/progress.ts';
import { say, showStatus } from '../output/terminal.ts';
import { startCrawls, type Targets } from './start.ts';

export interface Ending {
  workflowId: string;
  /** Absent if the crawl failed or was cancelled. */
  progress?: Progress;
  /** Why it is not done. */
  problem?: string;
}

export interface Following {
  db: Db;
  client: Client;
  stop: AbortSignal;
}

const REFRESH_MS = 1_000;
const QUERY_DEADLINE_MS = 3_000;

/** The workflow's progress, with the database's counts, which are fresher. Undefined if either is away. */
export async function readProgress(db: Db, client: Client, handle: CrawlHandle): Promise<Progress | undefined> {
  try {
    const progress = await withDeadline(client, QUERY_DEADLINE_MS, () => handle.query(progressQuery));
    return progress.crawlId ? { ...progress, ...(await readCounts(db, progress.crawlId)) } : progress;
  } catch {
    return undefined;
  }
}

/**
 * Shows progress, and yields each crawl as soon as it ends or needs the operator. Then it starts those that come
 * afterwards, adds them to `handles` and follows them too. Returns early on `stop`.
 */
export async function* followCrawls(
  following: Following,
  handles: CrawlHandle[],
  { sources = [], afterwards }: Targets,
): AsyncIterable<Ending> {
  // Lists are followed in turn. A source can take days, and must not hide what becomes of the other crawls.
  const groups = sources.length > 0 ? [handles] : handles.map((handle) => [handle]);
  for (const group of groups) yield* followUnderOneBar(following, group);
  const { db, client, stop } = following;
  if (!afterwards || stop.aborted) return;
  const later = await startCrawls(db, client, { lists: [], sources: afterwards.sources }, afterwards.options);
  handles.push(...later);
  yield* followUnderOneBar(following, later);
}

async function* followUnderOneBar({ db, client, stop }: Following, handles: CrawlHandle[]): AsyncIterable<Ending> {
  const showBar = createProgressBar();
  const outlookOf = forecaster(db);
  const open = new Map(handles.map((handle) => [handle.workflowId, handle]));
  const latest = new Map<string, Progress>();

  function record(workflowId: string, progress: Progress): void {
    const said = harvestNews(latest.get(workflowId)?.harvest);
    for (const line of harvestNews(progress.harvest)) if (!said.includes(line)) say(line);
    latest.set(workflowId, progress);
  }

  async function showUntilOneStalls(signal: AbortSignal): Promise<Ending | undefined> {
    while (!signal.aborted) {
      for (const [workflowId, handle] of open) {
        const progress = await readProgress(db, client, handle);
        if (signal.aborted) return undefined;
        if (progress?.state === 'stalled')
          return { workflowId, progress, problem: `${progress.message}\n${commandToRun(workflowId, progress)}` };
        if (progress) record(workflowId, progress);
      }
      const running = [...open.keys()].flatMap((workflowId) => latest.get(workflowId) ?? []);
      const shown = crawlToShow(running);
      const outlook = lastToEnd(await Promise.all(running.map(outlookOf)));
      if (shown && !signal.aborted) showBar({ ...shown, ...totalOf([...latest.values()]) }, outlook);
      await sleep(REFRESH_MS, undefined, { signal }).catch(() => {});
    }
    return undefined;
  }

  while (open.size > 0 && !stop.aborted) {
    const round = new AbortController();
    const signal = AbortSignal.any([stop, round.signal]);
    const race = (): Promise<Ending | undefined> =>
      Promise.race([showUntilOneStalls(signal), ...open.values().map((handle) => endingOf(handle, signal))]);
    const ending = await client.withAbortSignal(signal, race).finally(() => {
      round.abort();
      showStatus('');
    });
    if (!ending) return;
    const { workflowId, progress } = ending;
    open.delete(workflowId);
    if (progress) {
      record(workflowId, progress);
      new BadRows().add(progress.harvest.badRowSamples, progress.harvest.badRows).report();
    }
    yield ending;
  }
}

async function endingOf(handle: CrawlHandle, signal: AbortSignal): Promise<Ending | undefined> {
  const { workflowId } = handle;
  try {
    const progress = await resultOf(handle, signal);
    return progress && { workflowId, progress, problem: progress.message };
  } catch (error) {
    if (error instanceof WorkflowFailedError) return { workflowId, problem: explainFailure(workflowId, error) };
    throw error;
  }
}

/** Waits for the workflow to close. Undefined if `signal` aborts first. */
export async function resultOf<T>(handle: { result(): Promise<T> }, signal: AbortSignal): Promise<T | undefined> {
  while (!signal.aborted) {
    try {
      return await handle.result();
    } catch (error) {
      // Temporal is away for now, which the workflow itself survives.
      if (!(error instanceof ServiceError || isGrpcServiceError(error))) throw error;
      await sleep(REFRESH_MS, undefined, { signal }).catch(() => {});
    }
  }
  return undefined;
}

function explainFailure(workflowId: string, { cause, message }: WorkflowFailedError): string {
  const how = cause instanceof CancelledFailure ? 'cancelled' : cause instanceof TerminatedFailure ? 'terminated' : '';
  return how ? `${workflowId} was ${how}; crawl it again to finish what is left.` : (cause?.message ?? message);
}
