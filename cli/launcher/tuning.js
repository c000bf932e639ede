// What bounds a worker's memory, and can be set only as a process starts. Together these save about 150 MB.

const WORKER_COMMANDS = ['up', 'worker', 'demo', 'crawl', 'recheck', 'retry', 'reclassify', 'feeds', 'estimate'];
// Left alone, the young generation takes 128 MB, and each of V8's helper threads keeps a heap of its own.
const NODE_FLAGS = ['--max-semi-space-size=16', '--v8-pool-size=2'];
// Left alone, glibc keeps the memory of large pages once it has seen some freed.
const MALLOC = { MALLOC_MMAP_THRESHOLD_: String(512 * 1024), MALLOC_TRIM_THRESHOLD_: String(2 * 1024 * 1024) };

/**
 * How to start this command again. Undefined if it runs no worker, or its young generation has been sized already.
 * @returns {{ args: string[], env: NodeJS.ProcessEnv } | undefined}
 */
export function tunedStart() {
  const isSized = /--max[-_]semi[-_]space[-_]size/.test(`${process.execArgv} ${process.env.NODE_OPTIONS}`);
  if (isSized || !WORKER_COMMANDS.includes(process.argv[2] ?? '')) return undefined;
  return { args: [...NODE_FLAGS, ...process.argv.slice(1)], env: { ...MALLOC, ...process.env } };
}
