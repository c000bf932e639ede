import { readFileSync } from 'node:fs';
import { family } from '../support/processes.ts';

const TICKS_A_SECOND = 100;

/** CPU seconds so far of a process and all that it has started, living or ended, by program. Linux only. */
export function cpuByProgram(pid: number) {
  const seconds: Record<string, number> = {};
  for (const member of family(pid)) {
    try {
      const [, name, rest] = /\((.*)\) (.*)/.exec(readFileSync(`/proc/${member}/stat`, 'utf8'));
      const ticks = rest
        .split(' ')
        .slice(11, 15)
        .reduce((sum, field) => sum + Number(field), 0);
      const program = ['postgres', 'temporal'].includes(name) ? name : 'node';
      seconds[program] = (seconds[program] ?? 0) + ticks / TICKS_A_SECOND;
    } catch {
      // It has just ended, and is counted with its parent.
    }
  }
  return seconds;
}

export const peakMegabytes = (pid: number) =>
  Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
