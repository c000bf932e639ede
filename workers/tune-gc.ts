import { setFlagsFromString } from 'node:v8';

/** V8 is tuned for short pauses in a browser. A worker wants little CPU and memory. */
export function tuneGarbageCollector(): void {
  // Full collections came every second or two, since little of the heap is long-lived.
  setFlagsFromString('--heap-growing-percent=50');
  // For the threads, which start later. The launcher has sized the main thread's young generation.
  setFlagsFromString('--max-semi-space-size=8');
  // The other cores have crawling to do.
  setFlagsFromString('--no-parallel-scavenge');
  // Code that runs once a batch would be thrown away in between, and compiled again.
  setFlagsFromString('--no-flush-bytecode');
}
