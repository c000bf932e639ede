import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import {
  chownSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { provide } from '../launcher/programs.js';
import { UserError } from '../launcher/user-error.js';
import type { Daemon } from './daemon.ts';
import { findPorts, LOOPBACK } from './ports.ts';
import { besidePostgres, POSTGRES } from './programs.ts';
import { postgresPasswordFile, postgresUrl } from './protocol.ts';
import { type Account, closedAncestor, nameFromInside, postgresAccount } from './unprivileged.ts';

const SETTINGS = {
  listen_addresses: LOOPBACK,
  // Socket paths have a length limit that a data folder can exceed.
  unix_socket_directories: '',
  shared_buffers: '256MB',
  default_toast_compression: 'lz4',
  // The work tables turn over every few seconds.
  autovacuum_naptime: '15s',
  jit: 'off',
  log_checkpoints: 'off',
};

/** Starts the data folder's own Postgres, creating it first if need be, and returns its port. */
export async function startPostgres(daemon: Daemon, dataFolder: string): Promise<number> {
  const program = await provide(POSTGRES);
  const folder = join(dataFolder, 'postgres');
  const account = postgresAccount(folder);
  const closed = closedAncestor(program, account);
  if (closed) {
    throw new UserError(
      `Postgres cannot run as root or enter ${closed}; set HOMESCROLL_TOOLS_DIR to a folder outside it.`,
    );
  }

  await daemon.clearLeftover();
  if (!existsSync(folder)) await createCluster(program, dataFolder, folder, account);
  const port = await rememberedPort(join(dataFolder, 'postgres.port'));
  await daemon.start({
    program,
    args: [
      ...['-D', nameFromInside(folder, account)],
      ...Object.entries({ ...SETTINGS, port }).flatMap(([name, value]) => ['-c', `${name}=${value}`]),
    ],
    options: { ...account, cwd: folder, env: { LC_ALL: 'C' } },
    // We hold the folder's lock and have stopped any leftover, so this file can only name some other process.
    prepare: () => rmSync(join(folder, 'postmaster.pid'), { force: true }),
    isReady: () => acceptsConnections(postgresUrl(dataFolder, port)),
  });
  return port;
}

async function createCluster(postgres: string, dataFolder: string, folder: string, account?: Account): Promise<void> {
  // Made under another name, so that an interrupted initdb is never taken for a database.
  const draft = `${folder}.new`;
  rmSync(draft, { recursive: true, force: true });
  mkdirSync(draft, { mode: 0o700 });

  // Any local user can reach a loopback port, so it has a password.
  const password = randomBytes(24).toString('hex');
  writeFileSync(postgresPasswordFile(dataFolder), password, { mode: 0o600 });
  const handover = mkdtempSync(join(account ? '/tmp' : tmpdir(), 'homescroll-'));
  const passwordCopy = join(handover, 'password');
  writeFileSync(passwordCopy, password);
  if (account) for (const path of [draft, passwordCopy, handover]) chownSync(path, account.uid, account.gid);

  const args = [
    ...[
      '-D',
      nameFromInside(draft, account),
      '--username=homescroll',
      '--auth=scram-sha-256',
      `--pwfile=${passwordCopy}`,
    ],
    ...['--encoding=UTF8', '--locale=C', '--locale-provider=builtin', '--builtin-locale=C.UTF-8'],
  ];
  try {
    await promisify(execFile)(besidePostgres(postgres, 'initdb'), args, {
      ...account,
      cwd: draft,
      env: { LC_ALL: 'C' },
    });
  } catch (error) {
    const { stderr, message } = error as Error & { stderr?: string };
    const cause = (stderr || message).trim().split('\n')[0];
    throw new UserError(
      `Could not create a database in ${folder} (${cause}); set HOMESCROLL_DATA_DIR or DATABASE_URL.`,
    );
  } finally {
    rmSync(handover, { recursive: true });
  }
  renameSync(draft, folder);
}

/** The same port as last time, if it is free, so that the database's URL stays good. */
async function rememberedPort(file: string): Promise<number> {
  const last = existsSync(file) ? Number(readFileSync(file, 'utf8')) || 0 : 0;
  const [port = 0] = await findPorts([{ port: last, setting: 'DATABASE_URL', flexible: true }]);
  writeFileSync(file, `${port}`);
  return port;
}

async function acceptsConnections(connectionString: string): Promise<boolean> {
  const client = new pg.Client({ connectionString, connectionTimeoutMillis: 2_000 }).on('error', () => {});
  try {
    await client.connect();
    await client.end();
    return true;
  } catch (error) {
    // Any refusal but "starting up" is for the caller to hear from its own connection.
    return error instanceof pg.DatabaseError && error.code !== '57P03';
  }
}
