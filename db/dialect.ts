import { type Kysely, PostgresAdapter, PostgresDialect, sql } from 'kysely';

// Any number will do, as long as nothing else in the database locks it.
const MIGRATION_LOCK = 0x6d696772;

/** Kysely's own migration lock belongs to a session, which a transaction pooler hands on to others, lock and all. */
export class PoolerSafeDialect extends PostgresDialect {
  override createAdapter(): PostgresAdapter {
    return new PoolerSafeAdapter();
  }
}

/** Opens the migration's transaction early, so that the lock can belong to that. A second `begin` changes nothing. */
class PoolerSafeAdapter extends PostgresAdapter {
  override async acquireMigrationLock(connection: Kysely<unknown>): Promise<void> {
    await sql`begin; select pg_advisory_xact_lock(${sql.lit(MIGRATION_LOCK)})`.execute(connection);
  }

  override async releaseMigrationLock(connection: Kysely<unknown>): Promise<void> {
    // The transaction is still open only if the lock could not be had.
    await sql`commit`.execute(connection);
  }
}
