import { CamelCasePlugin, Kysely, type PostgresPool, type Selectable, sql, type Transaction } from 'kysely';
import pg from 'pg';
import type { DB } from '../schema/tables.ts';
import { connectionConfig } from './config.ts';
import { PoolerSafeDialect } from './dialect.ts';
import { liveConnections } from './live-connections.ts';
import { onPglite } from './pglite.ts';

export type Db = Kysely<DB>;
export type Tx = Transaction<DB>;
/** Some columns of a table, as they are read. */
export type Columns<Table extends keyof DB, Name extends keyof Selectable<DB[Table]>> = Pick<
  Selectable<DB[Table]>,
  Name
>;

export interface Database {
  db: Db;
  /** For COPY, which Kysely does not support. */
  pool: pg.Pool;
  close(): Promise<void>;
}

/** The database may be behind a transaction pooler, or be PGlite, so nothing may be left in a session when a transaction ends. */
export function openDatabase(url: string): Database {
  const types = new pg.TypeOverrides();
  // Ids and counts stay far below 2^53.
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    ...connectionConfig(url),
    types,
    max: 12,
    // A new connection is a new process, which reads the catalogue and maps the shared buffers again.
    idleTimeoutMillis: 60_000,
    connectionTimeoutMillis: 15_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 30_000,
  });
  // A dropped connection fails its own query, if it has one, and is replaced. Without a listener, its error would end the process.
  const ignore = (): void => {};
  pool.on('error', ignore).on('connect', (client) => client.on('error', ignore));
  const close = (): Promise<void> => pool.end();
  return { db: kyselyOn({ connect: liveConnections(pool), end: close, options: pool.options }), pool, close };
}

/** The query builder and all results use camelCase for the schema's snake_case. Keys inside JSON values stay as they are. */
const kyselyOn = (pool: PostgresPool): Db =>
  new Kysely({
    dialect: new PoolerSafeDialect({ pool }),
    plugins: [new CamelCasePlugin({ maintainNestedObjectKeys: true })],
  });

/** A transaction that the server ends if its process freezes, so that a frozen worker's locks block nobody. */
export function transact<T>(db: Db, work: (tx: Tx) => Promise<T>): Promise<T> {
  return db.transaction().execute(async (tx) => {
    // The second limit covers a freeze in mid-message, and exists from Postgres 17. In PGlite, either would end the
    // session of every client.
    await sql`
      select set_config('idle_in_transaction_session_timeout', '8s', true),
        case when current_setting('transaction_timeout', true) is not null
          then set_config('transaction_timeout', '60s', true) end
      where not ${onPglite}`.execute(tx);
    return work(tx);
  });
}

/** A transaction with no time limit, and the connection that it runs on, for COPY. */
export async function transactOnClient<T>(
  pool: pg.Pool,
  work: (tx: Tx, client: pg.PoolClient) => Promise<T>,
): Promise<T> {
  const client = await pool.connect();
  // Kysely releases the client when the transaction ends.
  const db = kyselyOn({ connect: async () => client, end: async () => {}, options: pool.options });
  return db.transaction().execute((tx) => work(tx, client));
}

const NETWORK_CODES = /^(ECONN|EPIPE|ETIMEDOUT|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH)/;
// SQLSTATE: connection, read-only (as in a failover), session timeout, rollback, resources and operator intervention.
const TEMPORARY_STATES = /^(08|25006|25P0[34]|40|53|57)/;
const DRIVER_MESSAGES = /Connection terminated|timeout exceeded when trying to connect|is not queryable/;

/** Whether the database is away or busy, so that the same work will succeed later. */
export function isDatabaseUnavailable(error: unknown): boolean {
  if (error instanceof pg.DatabaseError) return TEMPORARY_STATES.test(error.code ?? '');
  if (!(error instanceof Error)) return false;
  return NETWORK_CODES.test(String((error as NodeJS.ErrnoException).code)) || DRIVER_MESSAGES.test(error.message);
}
