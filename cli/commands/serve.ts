import { reserveFeed } from '../feed-server.ts';
import { aborted, interruption } from '../interrupt.ts';
import { createLog } from '../output/log.ts';
import { say } from '../output/terminal.ts';
import { connectDatabase } from '../services/connect.ts';
import { readServiceSettings } from '../settings/services.ts';

export async function serve(): Promise<void> {
  const services = readServiceSettings({ strictPorts: false });
  const log = createLog();
  const stop = interruption();

  await using cleanup = new AsyncDisposableStack();
  const feed = await reserveFeed(cleanup, true);
  const { db } = await connectDatabase(cleanup, services);
  await feed.open({ db, log });
  say(`Feed      ${feed.url}`);
  await aborted(stop);
}
