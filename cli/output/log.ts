import { destination, type Logger, pino } from 'pino';
import { setting } from '../settings/read.ts';
import { say } from './terminal.ts';

const LEVELS = ['debug', 'info', 'warn', 'error', 'silent'];

/** JSON lines for a log collector, and sentences for a person at a terminal. */
export function createLog(): Logger {
  const level = setting('HOMESCROLL_LOG_LEVEL', `one of ${LEVELS.join(', ')}`, (text) =>
    LEVELS.find((it) => it === text),
  );
  const output = process.stderr.isTTY ? { write: sayEntry } : destination({ dest: 2, sync: true });
  return pino({ level: level ?? 'info', base: undefined }, output);
}

function sayEntry(line: string): void {
  const { msg, cause, err } = JSON.parse(line);
  say([msg, cause ?? err?.message].filter(Boolean).join(': '));
}
