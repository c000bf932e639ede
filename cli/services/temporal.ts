import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { provide } from '../launcher/programs.js';
import type { PortChoice } from '../settings/services.ts';
import { Daemon, type Launch } from './daemon.ts';
import { findPorts, LOOPBACK } from './ports.ts';
import { TEMPORAL } from './programs.ts';
import { completeSchema, lacksVisibilityTables, removeUnusedHistory } from './temporal-history.ts';

/** Starts the data folder's own Temporal server, and returns its port and that of its Web UI. */
export async function startTemporal(daemon: Daemon, dataFolder: string, choices: PortChoice[]): Promise<number[]> {
  const program = await provide(TEMPORAL);
  const folder = join(dataFolder, 'temporal');
  const history = join(folder, 'history.db');
  mkdirSync(folder, { recursive: true, mode: 0o700 });

  await daemon.clearLeftover();
  const [port, uiPort] = await findPorts(choices);
  const launchOn = (file: string): Launch => ({
    program,
    args: [
      ...['server', 'start-dev', '--ip', LOOPBACK, '--port', `${port}`, '--ui-port', `${uiPort}`],
      ...['--db-filename', file],
      // WAL halves the cost of an activity.
      ...['--sqlite-pragma', 'journal_mode=WAL', '--sqlite-pragma', 'synchronous=NORMAL'],
      ...['--dynamic-config-value', 'frontend.enableServerVersionCheck=false'],
      ...['--disable-config-env', '--disable-config-file'],
    ],
    // Go's idle threads spin and its collector is eager. One core is plenty for activities that take whole batches.
    options: { cwd: folder, env: { GOMAXPROCS: '1', GOGC: '300', ...process.env } },
    prepare: () => removeUnusedHistory(file),
    isReady: () => answers(`http://${LOOPBACK}:${uiPort}/api/v1/namespaces/default`).catch(() => false),
  });

  removeUnusedHistory(history);
  if (lacksVisibilityTables(history)) {
    // Only Temporal knows its schema, so it is run once on a new file.
    const model = join(folder, 'model');
    mkdirSync(model, { recursive: true });
    const once = new Daemon('Temporal', dataFolder, 0);
    await once.start(launchOn(join(model, 'history.db')));
    await once.stop();
    completeSchema(history, join(model, 'history.db'));
    rmSync(model, { recursive: true });
  }
  await daemon.start(launchOn(history));
  return [port, uiPort] as number[];
}

/** The UI asks the server, so an answer means that both are up. */
async function answers(url: string): Promise<boolean> {
  const response = await fetch(url, { signal: AbortSignal.timeout(2_000) });
  await response.arrayBuffer();
  return response.ok;
}
