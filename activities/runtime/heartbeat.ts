import { Context } from '@temporalio/activity';

const BEAT_MS = 2_000;

/** Heartbeats on a timer for as long as `work` runs, so that a slow site is never mistaken for a dead worker. */
export async function withHeartbeat<T>(work: () => Promise<T>, onBeat: () => unknown = () => undefined): Promise<T> {
  const context = Context.current();
  const timer = setInterval(() => context.heartbeat(onBeat()), BEAT_MS);
  try {
    return await work();
  } finally {
    clearInterval(timer);
  }
}
