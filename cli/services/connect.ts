// Connects to outside services where they are set, and to the data folder's own where they are not.
import { Client, Connection } from '@temporalio/client';
import { type ClientConnectConfig, loadClientConnectConfig } from '@temporalio/envconfig';
import { type Database, openDatabase } from '../../db/database.ts';
import { migrate, NewerDatabaseError } from '../../db/migrate.ts';
import { UserError } from '../launcher/user-error.js';
import { say } from '../output/terminal.ts';
import type { ServiceSettings } from '../settings/services.ts';
import { leaseService } from './embedded.ts';
import { holdsPglite, pgliteNotice } from './engine.ts';
import { postgresUrl } from './password.ts';
import { LOOPBACK } from './ports.ts';

export interface Temporal {
  client: Client;
  connectionOptions: ClientConnectConfig['connectionOptions'];
  namespace: string;
  /** Known only for our own server. */
  uiUrl?: string;
}

/** What these functions open is closed by `cleanup`. */
export async function connectServices(
  cleanup: AsyncDisposableStack,
  settings: ServiceSettings,
): Promise<Database & { temporal: Temporal }> {
  const database = connectDatabase(cleanup, settings);
  const temporal = connectTemporal(cleanup, settings);
  // Both must have ended, one way or the other, before anything is cleaned up.
  await Promise.allSettled([database, temporal]);
  return { ...(await database), temporal: await temporal };
}

export async function connectDatabase(cleanup: AsyncDisposableStack, settings: ServiceSettings): Promise<Database> {
  const { dataFolder, databaseUrl } = settings;
  const ownUrl = async (): Promise<string> => {
    const { ports } = cleanup.use(await leaseService(dataFolder, { service: 'postgres' }));
    if (holdsPglite(dataFolder)) say(pgliteNotice(dataFolder));
    return postgresUrl(dataFolder, ports[0] as number);
  };
  const database = cleanup.adopt(openDatabase(databaseUrl ?? (await ownUrl())), (it) => it.close());
  try {
    await migrate(database.db);
  } catch (error) {
    if (error instanceof NewerDatabaseError) throw new UserError(error.message);
    const { message, code } = error as NodeJS.ErrnoException;
    const advice = databaseUrl ? adviceOn(error as Error) : `see postgres.log in ${dataFolder}`;
    throw new UserError(`Cannot open the database (${message || code}); ${advice}.`);
  }
  return database;
}

function adviceOn({ code = '', message }: NodeJS.ErrnoException): string {
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID') {
    return 'in DATABASE_URL, use a host that the certificate names, or sslmode=verify-ca with sslrootcert';
  }
  if (/SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER)/.test(code)) {
    return "in DATABASE_URL, name the provider's authority with sslrootcert=FILE, or trust any server with sslmode=no-verify";
  }
  if (/does not support SSL/.test(message)) return 'turn TLS on in the server, or put sslmode=disable in DATABASE_URL';
  if (/no encryption|SSL required/.test(message)) return 'check DATABASE_URL, which may need sslmode=require';
  return 'check DATABASE_URL';
}

export async function connectTemporal(cleanup: AsyncDisposableStack, settings: ServiceSettings): Promise<Temporal> {
  const { dataFolder, temporalAddress, temporalPort, temporalUiPort } = settings;
  const ownServer = async (): Promise<ClientConnectConfig & { uiUrl: string }> => {
    const request = { service: 'temporal' as const, ports: [temporalPort, temporalUiPort] };
    const [port, uiPort] = cleanup.use(await leaseService(dataFolder, request)).ports;
    return { connectionOptions: { address: `${LOOPBACK}:${port}` }, uiUrl: `http://localhost:${uiPort}` };
  };
  const target = temporalAddress ? undefined : await ownServer();
  try {
    const { connectionOptions, namespace = 'default' } = target ?? loadClientConnectConfig();
    // Left to close with the process: a retry that falls due on a closed connection throws from its timer.
    const connection = await Connection.connect({ ...connectionOptions, connectTimeout: '10s' });
    await connection.workflowService.describeNamespace({ namespace });
    return { client: new Client({ connection, namespace }), connectionOptions, namespace, uiUrl: target?.uiUrl };
  } catch (error) {
    const advice = target ? `see temporal.log in ${dataFolder}` : 'check TEMPORAL_ADDRESS and TEMPORAL_NAMESPACE';
    throw new UserError(`Cannot use Temporal (${(error as Error).message}); ${advice}.`);
  }
}
