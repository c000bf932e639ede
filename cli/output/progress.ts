import { REASONS, type Reason } from '../../activities/outcome.ts';
import type { Outlook } from '../../api/admin/types.ts';
import { describeChanges, describeUsage } from '../../workflows/support/details.ts';
import type { Counts, Progress } from '../../workflows/types/crawl.ts';
import { cost } from '../../workflows/types/money.ts';
import { count, counted, joinLines, say, showStatus } from './terminal.ts';

const BAR_WIDTH = 12;
const RATE_WINDOW_MS = 30_000;
// Where there is no terminal to redraw, as in a log file.
const LINE_EVERY_MS = 5_000;
// A notice comes and goes with each round of retries.
const REPEAT_NOTICE_AFTER_MS = 60_000;

const ONLY_RETRIES_LEFT = 'All other results are stored. Ctrl-C leaves the retries for the next run.';

/** A bar with rate, time left and counts by outcome. */
export function createProgressBar(): (progress: Progress, outlook: Outlook) => void {
  const samples: { at: number; fetched: number }[] = [];
  let lastLineAt = Number.NEGATIVE_INFINITY;
  let lastNotice = { text: '', at: 0 };

  /** Candidates a second. Those that already had a result took no time, and would inflate the rate. */
  function rate(at: number, { candidates, pending, known }: Counts): number {
    const fetched = candidates - pending - known;
    samples.push({ at, fetched });
    while (at - (samples[0]?.at ?? at) > RATE_WINDOW_MS) samples.shift();
    const [first = { at, fetched }] = samples;
    return at > first.at ? ((fetched - first.fetched) * 1000) / (at - first.at) : 0;
  }

  return (progress, outlook) => {
    const { state, message, llm } = progress;
    const usual = progress.retryAt ? `${message} ${ONLY_RETRIES_LEFT}` : (message ?? llm?.trouble);
    const notice = state === 'paused' ? 'Paused; homescroll resume continues it.' : usual;
    const now = performance.now();
    const isNews = notice !== lastNotice.text || now - lastNotice.at > REPEAT_NOTICE_AFTER_MS;
    if (notice && isNews && state !== 'stalled' && state !== 'failed') say(notice);
    if (notice) lastNotice = { text: notice, at: now };

    const line = progressLine(progress, outlook, rate(now, progress), process.stderr.columns || undefined);
    showStatus(line);
    if (process.stderr.isTTY || progress.candidates === 0 || now - lastLineAt < LINE_EVERY_MS) return;
    lastLineAt = now;
    say(line);
  };
}

/** Leaves out the last parts until it fits, since a number that is cut short reads as another. */
export function progressLine(progress: Progress, outlook: Outlook, perSecond: number, columns = Infinity): string {
  const { candidates, pending, accepted, rejected, harvest, state, llm } = progress;
  const settled = candidates - pending;
  const { share, seconds, limitedBy } = outlook;
  const commonest = Object.entries(rejected).map(([reason, number]) => `${count(number)} ${reason}`);
  const parts = [
    `${share === undefined ? '' : bar(share)}${count(settled)}/${count(candidates)}${harvest.done ? '' : '+'}`,
    progress.retryAt ? retryNews(pending, progress.retryAt) : `${count(Math.round(perSecond))}/s`,
    seconds === undefined ? state : `${duration(seconds)} left`,
    ...(limitedBy ? [`limited by ${limitedBy}`] : []),
    `${count(accepted)} accepted, ${count(settled - accepted)} rejected`,
    ...(llm ? [`LLM ${count(llm.tokens)} tokens, ${cost(llm)}`] : []),
  ];
  const withReasons = [3, 2, 1].map((n) => [...parts, `(${commonest.slice(0, n).join(', ')})`]);
  const shortened = parts.map((_, dropped) => parts.slice(0, parts.length - dropped));
  const lines = [...(commonest.length > 0 ? withReasons : []), ...shortened].map((line) => line.join('  '));
  return lines.find(({ length }) => length < columns) ?? '';
}

function retryNews(pending: number, retryAt: string): string {
  const seconds = Math.ceil((Date.parse(retryAt) - Date.now()) / 1000);
  return `${count(pending)} to try again${seconds > 0 ? ` in ${duration(seconds)}` : ''}`;
}

/** The one whose state stands for several under one bar. It counts down to a retry only if they all do. */
export function crawlToShow(crawls: Progress[]): Progress | undefined {
  const [soonest] = crawls.toSorted((a, b) => (a.retryAt ?? '').localeCompare(b.retryAt ?? ''));
  return crawls.find(({ harvest }) => !harvest.done) ?? soonest;
}

/** The command that a stopped crawl waits for. */
export function commandToRun(workflowId: string, { state, isOverBudget }: Progress): string | undefined {
  if (state !== 'paused' && state !== 'stalled') return undefined;
  const id = /^\w[\w.-]*$/.test(workflowId) ? workflowId : `'${workflowId.replaceAll("'", "'\\''")}'`;
  return isOverBudget
    ? `To go on, give it a larger total: homescroll resume ${id} --llm-budget DOLLARS`
    : `To go on, run homescroll resume ${id}`;
}

/** A URL that several crawls share is counted by each. */
export function totalOf(crawls: Counts[]): Counts {
  const total: Counts = { candidates: 0, accepted: 0, rejected: {}, known: 0, pending: 0, judging: 0 };
  for (const counts of crawls) {
    for (const name of ['candidates', 'accepted', 'known', 'pending', 'judging'] as const) total[name] += counts[name];
    for (const [reason, number] of Object.entries(counts.rejected)) {
      total.rejected[reason] = (total.rejected[reason] ?? 0) + number;
    }
  }
  total.rejected = Object.fromEntries(Object.entries(total.rejected).sort(([, a], [, b]) => b - a));
  return total;
}

export function outcomeTable({ candidates, accepted, rejected, known, pending, llm, changes }: Counts): string {
  if (candidates === 0) return joinLines(['0 candidates.', changes && describeChanges(changes)]);
  const width = count(candidates).length + 2;
  const row = (number: number, name: string, why = ''): string =>
    `${count(number).padStart(width)}  ${name.padEnd(18)}  ${why}`.trimEnd();
  return joinLines([
    `${counted(candidates, 'candidate')}${known > 0 ? `, of which ${count(known)} already had a result` : ''}:`,
    row(accepted, 'accepted'),
    ...Object.entries(rejected).map(([reason, number]) => row(number, reason, REASONS[reason as Reason])),
    pending > 0 && row(pending, 'pending'),
    changes && describeChanges(changes),
    llm && describeUsage(llm),
  ]);
}

function bar(share: number): string {
  const filled = Math.floor(BAR_WIDTH * share);
  return `${'█'.repeat(filled)}${'░'.repeat(BAR_WIDTH - filled)} ${Math.floor(100 * share)}%  `;
}

export function duration(seconds: number): string {
  const whole = Math.ceil(seconds);
  const [minutes, hours] = [Math.floor(whole / 60), Math.floor(whole / 3_600)];
  if (whole < 60) return `${whole}s`;
  if (minutes < 60) return `${minutes}m ${whole % 60}s`;
  return hours < 48 ? `${hours}h ${minutes % 60}m` : `${Math.floor(hours / 24)}d ${hours % 24}h`;
}
