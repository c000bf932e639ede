import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { leaseService } from '../../cli/services/embedded.ts';
import { postgresUrl } from '../../cli/services/protocol.ts';
import { openDatabase } from '../../db/database.ts';
import { migrate } from '../../db/migrate.ts';

/** The embedded Postgres in a temporary folder, for benchmarks. */
export async function scratchDatabase(cleanup: AsyncDisposableStack) {
  const folder = mkdtempSync(join(tmpdir(), 'homescroll-bench-'));
  cleanup.defer(() => rmSync(folder, { recursive: true }));
  const postgres = cleanup.use(await leaseService(folder, { service: 'postgres' }));
  const database = openDatabase(postgresUrl(folder, postgres.ports[0]));
  cleanup.defer(database.close);
  await migrate(database.db);
  return database;
}
