import { Piscina } from 'piscina';
import { type Failure, rejected } from '../outcome.ts';
import { Limiter } from './limiter.ts';

export interface GuardedPoolOptions {
  /** A module whose exports are the tasks, and `ping`. */
  module: URL;
  threads: number;
  /** Tasks at once, over all the threads. */
  concurrency: number;
  /** A task that takes longer has hung its thread. */
  hangMs: number;
  /** What every thread finds in Piscina's `workerData`. */
  workerData?: unknown;
}

// After a crash, tasks run again in small groups before they run alone, which would take long for hundreds.
const RERUNS_AT_ONCE = 16;
const THREAD_HEAP = { maxOldGenerationSizeMb: 512 };

/**
 * Runs tasks on untrusted input in worker threads, so that a crash or a hang costs a thread and not the worker. Every
 * task that was running then is run again, and only one that also fails alone is reported as `crashed`.
 */
export class GuardedPool {
  readonly #shared: RestartingPool[];
  readonly #isolated: RestartingPool;

  constructor(options: GuardedPoolOptions) {
    this.#shared = [new RestartingPool(options)];
    if (options.concurrency > RERUNS_AT_ONCE)
      this.#shared.push(new RestartingPool({ ...options, threads: 1, concurrency: RERUNS_AT_ONCE }));
    this.#isolated = new RestartingPool({ ...options, threads: 1, concurrency: 1 });
  }

  async run<Result>(name: string, input: unknown): Promise<Result | Failure> {
    for (const pool of this.#shared) {
      try {
        return await pool.run<Result>(name, input);
      } catch {
        // Run it again in the next pool, with fewer tasks beside it.
      }
    }
    try {
      return await this.#isolated.run<Result>(name, input);
    } catch (error) {
      // This throws if a thread cannot even start, since the fault is then the crawler's and not the page's.
      await this.#isolated.run('ping', undefined);
      return rejected('crashed', error instanceof Error ? error.message : String(error));
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#shared, this.#isolated].map((pool) => pool.close()));
  }
}

/** Threads that are started when needed, and all replaced when a task hangs. */
class RestartingPool {
  readonly #options: GuardedPoolOptions;
  readonly #limiter: Limiter;
  readonly #discardedFor = new WeakMap<Piscina, unknown>();
  #threads: Piscina | undefined;
  #closed = false;

  constructor(options: GuardedPoolOptions) {
    this.#options = options;
    this.#limiter = new Limiter(options.concurrency);
  }

  run<Result>(name: string, input: unknown): Promise<Result> {
    return this.#limiter.run(async () => {
      if (this.#closed) throw new Error('The worker is shutting down.');
      this.#threads ??= this.#start();
      const threads = this.#threads;
      const { hangMs } = this.#options;
      const giveUp = (): void => this.#discard(threads, new Error(`no result after ${hangMs / 1000} s`));
      const watchdog = setTimeout(giveUp, hangMs);
      try {
        return await threads.run(input, { name });
      } catch (error) {
        throw this.#discardedFor.get(threads) ?? error;
      } finally {
        clearTimeout(watchdog);
      }
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#threads?.destroy();
  }

  #start(): Piscina {
    const { module, threads: maxThreads, concurrency, workerData } = this.#options;
    const threads = new Piscina({
      filename: module.href,
      minThreads: 0,
      maxThreads,
      concurrentTasksPerWorker: Math.ceil(concurrency / maxThreads),
      idleTimeout: 120_000,
      // Waiting on atomics would stop the thread's own sockets and timers.
      atomics: 'disabled',
      recordTiming: false,
      resourceLimits: THREAD_HEAP,
      workerData,
    });
    // A thread died between tasks. Tasks queued for it would otherwise wait for ever.
    threads.on('error', (error: unknown) => this.#discard(threads, error));
    return threads;
  }

  #discard(threads: Piscina, cause: unknown): void {
    if (this.#threads !== threads) return;
    this.#discardedFor.set(threads, cause);
    this.#threads = undefined;
    void threads.destroy();
  }
}
