import { execFileSync, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';

export type Running = ReturnType<typeof start>;

export function start(command: string, args: string[], options: SpawnOptions & { input?: string } = {}) {
  const child = spawn(command, args, { ...options, stdio: 'pipe' });
  child.stdin?.on('error', () => {}).end(options.input);
  const output = { stdout: '', stderr: '' };
  child.stdout?.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr?.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  const ended = once(child, 'close').then(([code]) => ({ code: code as number | null, ...output }));

  return {
    pid: child.pid as number,
    output,
    ended,
    signal: (name: NodeJS.Signals) => child.kill(name),
    /** The first match on standard error, once there is one. */
    async says(pattern: RegExp) {
      for (let hasEnded = false; ; ) {
        const match = pattern.exec(output.stderr);
        if (match) return match;
        if (hasEnded) throw new Error(`${command} ended without saying ${pattern}:\n${output.stderr}`);
        hasEnded = await Promise.race([
          ended.then(() => true),
          new Promise<false>((next) => setTimeout(next, 25, false)),
        ]);
      }
    },
  };
}

function livingProcesses() {
  const lines = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat='], { encoding: 'utf8' }).trim().split('\n');
  return lines
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , state]) => !state.startsWith('Z'))
    .map(([pid, parent]) => ({ pid: Number(pid), parent: Number(parent) }));
}

/** A process and all that it has started, parents first. */
export function family(pid: number, all = livingProcesses()): number[] {
  return [pid, ...all.filter(({ parent }) => parent === pid).flatMap((child) => family(child.pid, all))];
}

export const stillAlive = (pids: number[]) => livingProcesses().flatMap(({ pid }) => (pids.includes(pid) ? pid : []));

/** All are frozen first, so that none can react to the death of another. */
export function killAll(pids: number[]) {
  for (const signal of ['SIGSTOP', 'SIGKILL']) {
    for (const pid of pids) {
      try {
        process.kill(pid, signal);
      } catch {
        // It had ended by itself.
      }
    }
  }
}
