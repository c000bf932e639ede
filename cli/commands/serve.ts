import { reserveFeed } from '../feed-server.ts';
import { aborted, interruption } from '../interrupt.ts';
import { serveMetrics } from '../metrics-server.ts';
import { createLog } from '../output/log.ts';
import { say } from '../output/terminal.ts';
import { connectDatabase } from '../services/connect.ts';
import { readAdminToken } from '../settings/api.ts';
import { readServiceSettings } from '../settings/services.ts';

export async function serve(): Promise<void> {
  const services = readServiceSettings({ strictPorts: false });
  const log = createLog();
  const stop = interruption();

  await using cleanup = new AsyncDisposableStack();
  const feed = await reserveFeed(cleanup, true);
  const { registry, url: metricsUrl } = await serveMetrics(cleanup);
  const { db } = await connectDatabase(cleanup, services);
  await feed.open({ db, log, registry });
  say(`Feed      ${feed.url}`);
  if ((readAdminToken() ?? 'off') !== 'off') say(`Admin     ${feed.url}/admin`);
  if (metricsUrl) say(`Metrics   ${metricsUrl}`);
  await aborted(stop);
}
