// The jobs that can run by themselves, each as a Temporal Schedule.
import { type Client, ScheduleAlreadyRunning, ScheduleNotFoundError, type ScheduleOptions } from '@temporalio/client';
import { SOURCE_NAMES } from '../../activities/sources/registry.ts';
import { CRAWL_QUEUE, UNATTENDED } from '../../workflows/messages.ts';
import type { CrawlInput } from '../../workflows/types.ts';

/** These keep what is stored true, and find nothing new. `up` and `worker` schedule them unasked. */
export const DEFAULT_JOBS = ['recheck', 'retry', 'prune'];
export const JOBS = [...DEFAULT_JOBS, 'embed', ...SOURCE_NAMES];

export interface JobOptions {
  /** In milliseconds. */
  every?: number;
  olderThan?: number;
  limit?: number;
  llmBudget?: number;
}

export interface ScheduledJob {
  job: string;
  everyMs?: number;
  input?: CrawlInput;
  /** It can be paused from Temporal's own UI. */
  state: 'running' | 'waiting' | 'paused';
  runs: number;
  lastRunAt?: Date;
  lastWorkflowId?: string;
  nextRunAt?: Date;
}

const HOUR_MS = 3_600_000;
// A failing site is due again after a day, which a daily run would stretch to two.
const USUAL_MS: Record<string, number> = { recheck: 6 * HOUR_MS, retry: HOUR_MS, embed: HOUR_MS };
const WORKFLOWS: Record<string, string> = { embed: 'scheduledEmbedding', prune: 'pruneRows' };
// Each comes to about 200,000 a day, which rechecks six million sites in a month.
const USUAL_INPUTS: Record<string, Partial<CrawlInput>> = {
  recheck: { ...UNATTENDED, limit: 50_000 },
  retry: { ...UNATTENDED, limit: 10_000, due: true },
};

const idOf = (job: string): string => `upkeep-${job}`;

type Plan = Omit<ScheduleOptions, 'scheduleId'>;

/** With `firstRunAt`, it keeps time from then and not by the clock. */
function planOf(job: string, options: JobOptions, firstRunAt?: number): Plan {
  const usual = USUAL_INPUTS[job];
  const { every = USUAL_MS[job] ?? 24 * HOUR_MS, olderThan, limit = usual?.limit, llmBudget } = options;
  const olderThanDays = job === 'recheck' ? olderThan : undefined;
  const input: CrawlInput = { source: job, ...usual, olderThanDays, limit, llmBudget };
  const workflowType = WORKFLOWS[job];
  return {
    spec: firstRunAt
      ? { intervals: [{ every, offset: firstRunAt % every }], startAt: new Date(firstRunAt) }
      : // Without jitter, every installation would call on a source at midnight.
        { intervals: [{ every }], jitter: Math.floor(every / 10) },
    action: {
      type: 'startWorkflow',
      taskQueue: CRAWL_QUEUE,
      workflowId: idOf(job),
      ...(workflowType ? { workflowType } : { workflowType: 'scheduledCrawl', args: [input] }),
    },
    policies: { overlap: 'SKIP' },
  };
}

/** False if the job has a schedule already. */
async function create(client: Client, job: string, plan: Plan): Promise<boolean> {
  try {
    await client.schedule.create({ ...plan, scheduleId: idOf(job) });
    return true;
  } catch (error) {
    if (error instanceof ScheduleAlreadyRunning) return false;
    throw error;
  }
}

/** A job that has never run does so at once. A schedule that exists takes the new options. */
export async function scheduleJob(client: Client, job: string, options: JobOptions): Promise<void> {
  const plan = planOf(job, options);
  if (await create(client, job, { ...plan, state: { triggerImmediately: true } })) return;
  const schedule = client.schedule.getHandle(idOf(job));
  const { info } = await schedule.describe();
  await schedule.update(() => ({ ...plan, state: { paused: false } }));
  if (info.numActionsTaken === 0) await schedule.trigger('SKIP');
}

/** A schedule that exists is left as it is, options and all. */
export async function scheduleUnlessPresent(client: Client, job: string, firstRunAt: number): Promise<void> {
  // Temporal keeps a schedule's times in whole seconds.
  await create(client, job, planOf(job, {}, Math.ceil(firstRunAt / 1_000) * 1_000));
}

/** False if it was not scheduled. */
export const unscheduleJob = async (client: Client, job: string): Promise<boolean> =>
  (await unlessMissing(async () => {
    const schedule = client.schedule.getHandle(idOf(job));
    await schedule.describe();
    await schedule.delete();
    return true;
  })) ?? false;

/** Asks for each by name, since Temporal's list lags behind. */
export async function scheduledJobs(client: Client): Promise<ScheduledJob[]> {
  const jobs = JOBS.map(async (job): Promise<ScheduledJob[]> => {
    const schedule = await unlessMissing(() => client.schedule.getHandle(idOf(job)).describe());
    if (!schedule) return [];
    const { spec, action, state, info } = schedule;
    const last = info.recentActions.at(-1);
    return [
      {
        job,
        everyMs: spec.intervals?.[0]?.every,
        input: action.args?.[0],
        state: state.paused ? 'paused' : info.runningActions.length > 0 ? 'running' : 'waiting',
        runs: info.numActionsTaken,
        lastRunAt: last?.takenAt,
        lastWorkflowId: last?.action.workflow.workflowId,
        nextRunAt: state.paused ? undefined : info.nextActionTimes[0],
      },
    ];
  });
  return (await Promise.all(jobs)).flat();
}

async function unlessMissing<T>(call: () => Promise<T>): Promise<T | undefined> {
  try {
    return await call();
  } catch (error) {
    if (error instanceof ScheduleNotFoundError) return undefined;
    throw error;
  }
}
