// The jobs that can run by themselves, each as a Temporal Schedule.
import { type Client, ScheduleAlreadyRunning, ScheduleNotFoundError, type ScheduleOptions } from '@temporalio/client';
import { SOURCE_NAMES } from '../../activities/sources/registry.ts';
import { CRAWL_QUEUE } from '../../workflows/messages.ts';
import type { CrawlInput } from '../../workflows/types.ts';

export const JOBS = ['recheck', 'embed', ...SOURCE_NAMES];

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
const USUAL_MS: Record<string, number> = { recheck: 6 * HOUR_MS, embed: HOUR_MS };

const idOf = (job: string): string => `upkeep-${job}`;

/** A new schedule has its first run at once. One that exists takes the new options, and keeps to its times. */
export async function scheduleJob(client: Client, job: string, options: JobOptions): Promise<void> {
  const { every = USUAL_MS[job] ?? 24 * HOUR_MS, olderThan, limit, llmBudget } = options;
  const input: CrawlInput = { source: job, olderThanDays: job === 'recheck' ? olderThan : undefined, limit, llmBudget };
  const plan = {
    // Without jitter, every installation would call on a source at midnight.
    spec: { intervals: [{ every }], jitter: Math.floor(every / 10) },
    action: {
      type: 'startWorkflow',
      taskQueue: CRAWL_QUEUE,
      workflowId: idOf(job),
      ...(job === 'embed' ? { workflowType: 'scheduledEmbedding' } : { workflowType: 'scheduledCrawl', args: [input] }),
    },
    policies: { overlap: 'SKIP' },
  } satisfies Omit<ScheduleOptions, 'scheduleId'>;
  try {
    await client.schedule.create({ ...plan, scheduleId: idOf(job), state: { triggerImmediately: true } });
  } catch (error) {
    if (!(error instanceof ScheduleAlreadyRunning)) throw error;
    await client.schedule.getHandle(idOf(job)).update(() => ({ ...plan, state: { paused: false } }));
  }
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
