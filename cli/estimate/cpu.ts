import { availableParallelism, hostname } from 'node:os';
import { count, counted } from '../output/terminal.ts';
import { hangs } from './behaviour.ts';
import type { Basis } from './sample.ts';
import type { Trial } from './trial.ts';

// With fewer candidates, a trial's CPU time is mostly fixed costs.
const FEWEST_TIMED = 500;
// One worker cannot use more cores, since its main thread and its fetching thread limit it.
const CORES_PER_WORKER = 3;
// The benchmark web's, in docs/performance.md.
const ASSUMED_MS = 8;
// Once this share has been answered, the machine only waits for slow sites.
const NEARLY_ALL = 0.98;

/** The candidates a second that the workers' CPU allows. `workers` are their names. */
export function cpuRate(trial: Trial | undefined, workers: string[], basis: Basis): number {
  const local = workers.filter((name) => name.endsWith(`@${hostname()}`)).length;
  const cores = Math.min(availableParallelism() / Math.max(local, 1), CORES_PER_WORKER) * workers.length;
  const on = `on ${counted(Math.round(cores), 'core')}`;
  const answered = trial?.visits.filter((it) => !hangs(it)).length ?? 0;
  const reading = trial?.readings.find((it) => it.answered >= NEARLY_ALL * answered);
  if (!reading || answered < FEWEST_TIMED || local === 0) {
    const why =
      local === 0 ? 'no worker runs on this machine' : `timing it takes ${count(FEWEST_TIMED)} candidates of a list`;
    basis.assumed.push(`A candidate takes ${ASSUMED_MS} ms of CPU, ${on}; ${why}.`);
    return (1000 * cores) / ASSUMED_MS;
  }
  // Only this machine is measured, and it did only its workers' share.
  const ms = (1000 * reading.cpuSeconds * workers.length) / local / answered;
  basis.measured.push(
    `A candidate took ${ms.toFixed(1)} ms of CPU, ${on}, counting all else that the machine was doing.`,
  );
  if (local < workers.length) basis.assumed.push('The workers on other machines are like those on this one.');
  return (1000 * cores) / ms;
}
