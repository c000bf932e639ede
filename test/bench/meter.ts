// What a process and all that it has started use, read from /proc, so on Linux only.
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { cpus } from 'node:os';

const TICKS_A_SECOND = 100;
const SAMPLE_EVERY_MS = 1_000;

export type Usage = ReturnType<ReturnType<typeof startMeter>['stop']>;

/** A process may end between two reads. Its CPU is then counted with its parent's. */
function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
const read = (path: string) => attempt(() => readFileSync(`/proc/${path}`, 'utf8')) ?? '';
const list = (path: string) => attempt(() => readdirSync(`/proc/${path}`)) ?? [];

function family(pid: string): string[] {
  const children = list(`${pid}/task`).flatMap((task) => read(`${pid}/task/${task}/children`).match(/\d+/g) ?? []);
  return [pid, ...children.flatMap(family)];
}

/** Seconds by name. The first two fields are a task's own, and the next two those of its ended children. */
function cpuByName(paths: string[], fields: 2 | 4) {
  const seconds: Record<string, number> = {};
  for (const [, name, rest] of paths.flatMap((path) => [...read(`${path}/stat`).matchAll(/\((.*)\) (.*)/g)])) {
    const ticks = rest.split(' ').slice(11, 11 + fields);
    seconds[name] = (seconds[name] ?? 0) + sum(ticks.map(Number)) / TICKS_A_SECOND;
  }
  return seconds;
}

export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

const megabytes = (file: string, field: string) =>
  Number(new RegExp(`${field}:\\s+(\\d+)`).exec(read(file))?.[1] ?? 0) / 1024;

/** Without the programs' own files. Shared memory, of which Postgres has much, is counted once. */
const heldByAll = (pids: string[]) =>
  sum(pids.map((pid) => megabytes(`${pid}/status`, 'RssAnon'))) +
  Math.max(...pids.map((pid) => megabytes(`${pid}/status`, 'RssShmem')));

const openSockets = (pid: number) =>
  list(`${pid}/fd`).filter((fd) => attempt(() => readlinkSync(`/proc/${pid}/fd/${fd}`))?.startsWith('socket')).length;

const gains = (after: Record<string, number>, before: Record<string, number>) =>
  Object.fromEntries(Object.entries(after).map(([name, value]) => [name, value - (before[name] ?? 0)]));

export function startMeter(pid: number) {
  const snapshot = () => ({
    programs: cpuByName(family(`${pid}`), 4),
    threads: cpuByName(
      list(`${pid}/task`).map((task) => `${pid}/task/${task}`),
      2,
    ),
  });
  const began = performance.now();
  const before = snapshot();
  const samples = [];
  const sample = () =>
    samples.push({
      seconds: (performance.now() - began) / 1000,
      idleSeconds: sum(cpus().map(({ times }) => times.idle)) / 1000,
      megabytes: megabytes(`${pid}/status`, 'VmRSS'),
      allMegabytes: heldByAll(family(`${pid}`)),
      sockets: openSockets(pid),
    });
  sample();
  const timer = setInterval(sample, SAMPLE_EVERY_MS).unref();

  return {
    stop() {
      clearInterval(timer);
      const after = snapshot();
      sample();
      const programs = gains(after.programs, before.programs);
      return {
        seconds: samples.at(-1).seconds,
        cpuSeconds: sum(Object.values(programs)),
        programs,
        threads: gains(after.threads, before.threads),
        samples,
        peak: (field: string) => Math.round(Math.max(...samples.map((it) => it[field]))),
      };
    },
  };
}

/** The share of the machine's cores that was in use, by anything, between two samples. */
export const busyShare = (from, to) =>
  1 - (to.idleSeconds - from.idleSeconds) / (cpus().length * (to.seconds - from.seconds));
