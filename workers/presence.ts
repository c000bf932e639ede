import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import type { Db } from '../db/database.ts';
import { REPORT_EVERY_MS, reportWorker, retireWorker } from '../db/workers.ts';

/** Tells commands that this worker is there, until the returned function is called. */
export async function announceWorker(db: Db): Promise<() => Promise<void>> {
  const id = randomUUID();
  const name = `${process.pid}@${hostname()}`;
  await reportWorker(db, id, name);
  // While the database is away there is nobody to tell.
  const timer = setInterval(() => reportWorker(db, id, name).catch(() => {}), REPORT_EVERY_MS);
  return async () => {
    clearInterval(timer);
    await retireWorker(db, id).catch(() => {});
  };
}
