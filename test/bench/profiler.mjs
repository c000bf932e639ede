// Loaded into the product by the benchmark. One SIGUSR2 starts sampling its main thread, and the next prints the samples.
import { Session } from 'node:inspector/promises';
import { isMainThread } from 'node:worker_threads';

const SAMPLE_EVERY_US = 10_000;

if (isMainThread) {
  process.once('SIGUSR2', async () => {
    const session = new Session();
    session.connect();
    await session.post('Profiler.enable');
    await session.post('Profiler.setSamplingInterval', { interval: SAMPLE_EVERY_US });
    await session.post('Profiler.start');
    process.once('SIGUSR2', async () => {
      const { profile } = await session.post('Profiler.stop');
      console.error(`profile ${JSON.stringify(profile.nodes)}`);
    });
    console.error('profiling');
  });
}
