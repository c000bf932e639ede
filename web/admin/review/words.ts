import type { Case, QueueName, Verdict } from '../../../api/admin/types.ts';
import { counted } from '../../words.ts';

export const QUEUES: Record<QueueName, { name: string; holds: string }> = {
  reported: { name: 'Reported', holds: 'Sites that readers have reported, most reported first.' },
  downvoted: { name: 'Downvoted', holds: 'Sites with more votes down than up, lowest first.' },
  doubtful: { name: 'Least certain', holds: 'Verdicts that were nearest to a toss-up, accepted or not.' },
  disputed: { name: 'Disputed', holds: 'Pages on which the LLM contradicted a confident built-in model.' },
  decided: { name: 'Decided', holds: 'Your decisions, latest first. Any can be changed or taken back.' },
};

export const VERDICTS: Record<Verdict, string> = {
  personal: 'Personal',
  'not-personal': 'Not personal',
  hidden: 'Hidden',
};

export const oddsOf = ({ personalScore }: Case): string | undefined =>
  personalScore === null ? undefined : `${Math.round(100 * personalScore)}% personal`;

/** What a list has room to say of why a case is in it. */
export function gistOf(it: Case, queue: QueueName): string | undefined {
  if (queue === 'reported') {
    const reports = Object.values(it.reports).reduce((sum, count) => sum + count, 0);
    return counted(reports, 'report');
  }
  if (queue === 'downvoted') return `−${-it.score}`;
  if (queue === 'decided') return it.verdict ? VERDICTS[it.verdict] : undefined;
  return queue === 'doubtful' ? oddsOf(it)?.split(' ')[0] : it.reason ? 'Rejected' : 'Accepted';
}
