import { execFileSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { siblingModule } from '../../activities/runtime/sibling-module.ts';
import { runStep } from '../launcher/child.js';
import { majorVersion, type Program } from '../launcher/programs.js';

// A data folder can only be opened by the major version that made it.
const POSTGRES_MAJOR = 18;

/** For initdb, so that text sorts and splits into words alike on every machine. */
export const LOCALE_FLAGS = ['--encoding=UTF8', '--locale=C', '--locale-provider=builtin', '--builtin-locale=C.UTF-8'];

export const POSTGRES: Program = {
  title: `Postgres ${POSTGRES_MAJOR} with pgvector`,
  command: 'postgres',
  condaPackages: [`postgresql=${POSTGRES_MAJOR}`, 'pgvector'],
  suits: (path) => majorVersion(path) === POSTGRES_MAJOR && hasPgvector(path),
};

export const TEMPORAL: Program = {
  title: 'the Temporal CLI',
  command: 'temporal',
  condaPackages: ['temporalio-cli'],
  download(path) {
    const script = fileURLToPath(siblingModule(import.meta.url, 'download-temporal'));
    return runStep('Fetching the Temporal CLI from temporal.download', [process.execPath, script, path]);
  },
};

export const besidePostgres = (postgres: string, command: string): string =>
  join(dirname(realpathSync(postgres)), command);

function hasPgvector(postgres: string): boolean {
  const pgConfig = besidePostgres(postgres, 'pg_config');
  if (!existsSync(pgConfig)) return false;
  const shared = execFileSync(pgConfig, ['--sharedir'], { encoding: 'utf8' }).trim();
  return existsSync(join(shared, 'extension', 'vector.control'));
}
