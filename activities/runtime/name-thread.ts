import { writeFileSync } from 'node:fs';

/** For `top -H` and the benchmarks, on Linux. Elsewhere nothing happens. */
export function nameThread(name: string): void {
  try {
    writeFileSync('/proc/thread-self/comm', name);
  } catch {
    // A name is only a convenience.
  }
}
