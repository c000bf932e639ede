import { execFileSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { majorVersion, type Program } from '../launcher/programs.js';

// A data folder can only be opened by the major version that made it.
const POSTGRES_MAJOR = 18;

export const POSTGRES: Program = {
  title: `Postgres ${POSTGRES_MAJOR} with pgvector`,
  command: 'postgres',
  condaPackages: [`postgresql=${POSTGRES_MAJOR}`, 'pgvector'],
  suits: (path) => majorVersion(path) === POSTGRES_MAJOR && hasPgvector(path),
  alternative: 'set DATABASE_URL',
};

export const TEMPORAL: Program = {
  title: 'The Temporal CLI',
  command: 'temporal',
  condaPackages: ['temporalio-cli'],
  alternative: 'set TEMPORAL_ADDRESS',
};

export const besidePostgres = (postgres: string, command: string): string =>
  join(dirname(realpathSync(postgres)), command);

function hasPgvector(postgres: string): boolean {
  const pgConfig = besidePostgres(postgres, 'pg_config');
  if (!existsSync(pgConfig)) return false;
  return existsSync(
    join(execFileSync(pgConfig, ['--sharedir'], { encoding: 'utf8' }).trim(), 'extension', 'vector.control'),
  );
}
