import { randomUUID } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client, Connection } from '@temporalio/client';
import { SOURCES } from '../../activities/sources/registry.ts';
import { settingName } from '../../activities/sources/settings.ts';
import { provide } from '../../cli/launcher/programs.js';
import { postgresUrl } from '../../cli/services/password.ts';
import { TEMPORAL } from '../../cli/services/programs.ts';
import { type Database, openDatabase } from '../../db/connection/database.ts';
import { type Running, start } from './processes.ts';

export const LAUNCHER = fileURLToPath(new URL('../../cli/launcher/homescroll.js', import.meta.url));

export type Homescroll = ReturnType<typeof createHomescroll>;
export type Up = Awaited<ReturnType<Homescroll['up']>>;
type Env = Record<string, string>;

/** Turns off the built-in lists, and points every source at a dead port on loopback until a test gives it a fake. */
export const NO_REAL_SOURCES: Env = {
  HOMESCROLL_DIRECTORIES_BUILT_IN: 'false',
  ...Object.fromEntries(
    SOURCES.flatMap(({ name, settings }) =>
      Object.entries(settings)
        .filter(([, { fallback }]) => /^https?:/.test(String(fallback)))
        .map(([key]) => [settingName(name, key), 'http://127.0.0.1:9']),
    ),
  ),
};

/** The environment without the developer's own settings and keys, and with no resolver but a dead one on loopback. */
export function cleanEnv(): Env {
  const kept = /^(PATH|HOME|USER|TMPDIR|XDG_.*|HOMESCROLL_TOOLS_DIR|NODE_EXTRA_CA_CERTS|SSL_CERT_.*|.*_CA_BUNDLE)$/;
  const inherited = Object.entries(process.env).filter(([name]) => kept.test(name));
  const anyPorts = { PORT: '0', HOMESCROLL_TEMPORAL_PORT: '0', HOMESCROLL_TEMPORAL_UI_PORT: '0' };
  return { ...Object.fromEntries(inherited), ...anyPorts, ...NO_REAL_SOURCES, HOMESCROLL_DNS_SERVERS: '127.0.0.1:9' };
}

/** The real command line, on a data folder of its own. Call `dispose` when done. */
export function createHomescroll(settings: Env = {}, launcher = LAUNCHER) {
  const folder = mkdtempSync(join(tmpdir(), 'homescroll-test-'));
  const dataFolder = join(folder, 'data');
  const env = { ...cleanEnv(), HOMESCROLL_DATA_DIR: dataFolder, HOMESCROLL_RETRY_DELAYS: '0.2,0.2', ...settings };
  const started: Running[] = [];
  const connections: Connection[] = [];
  // A restart may bring another port.
  const databases = new Map<string, Database>();

  const homescroll = {
    folder,
    dataFolder,
    env,

    start(args: string[], options: { env?: Env; input?: string } = {}) {
      const running = start(process.execPath, [launcher, ...args], {
        ...options,
        cwd: folder,
        env: { ...env, ...options.env },
      });
      started.push(running);
      return running;
    },

    run: (args: string[], options: { env?: Env; input?: string } = {}) => homescroll.start(args, options).ended,

    /** Runs a command that must succeed, and parses the lines of JSON that it prints. */
    async json(args: string[], options: { env?: Env; input?: string } = {}) {
      const { code, stdout, stderr } = await homescroll.run(args, options);
      if (code !== 0) throw new Error(`homescroll ${args[0]} exited with ${code}:\n${stderr}`);
      return stdout.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
    },

    async up(args: string[] = [], moreEnv: Env = {}) {
      const running = homescroll.start(['up', ...args], { env: moreEnv });
      const [, feedUrl, uiUrl, address] = await running.says(/Feed +(\S+)\nTemporal +(\S*) ?\(server at (\S+)\)/);
      const connection = await Connection.connect({ address });
      connections.push(connection);
      const namespace = env.TEMPORAL_NAMESPACE ?? 'default';
      const client = new Client({ connection, namespace });
      return {
        ...running,
        feedUrl,
        uiUrl,
        address,
        client,
        startCrawl: (input: unknown, workflowId = `crawl-${randomUUID()}`) =>
          client.workflow.start('crawlSource', { workflowId, taskQueue: 'crawl', args: [input] }),
        /** The stock Temporal CLI. */
        temporal: async (args: string[]) =>
          start(await provide(TEMPORAL), [...args, '--address', address, '--namespace', namespace]).ended,
      };
    },

    /** Writes a file, and returns its path. */
    write(name: string, lines: string[]) {
      writeFileSync(join(folder, name), `${lines.join('\n')}\n`);
      return join(folder, name);
    },

    databaseUrl: () =>
      env.DATABASE_URL ?? postgresUrl(dataFolder, Number(readFileSync(join(dataFolder, 'postgres.port'), 'utf8'))),

    /** Needs a command that is running, to keep the database up. */
    async query(text: string, values?: unknown[]) {
      const url = homescroll.databaseUrl();
      if (!databases.has(url)) databases.set(url, openDatabase(url));
      return (await databases.get(url).pool.query(text, values)).rows;
    },

    async dispose() {
      await Promise.all([...connections, ...databases.values()].map((it) => it.close()));
      for (const running of started) for (const signal of ['SIGCONT', 'SIGTERM'] as const) running.signal(signal);
      await Promise.all(started.map(({ ended }) => ended));
      rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
    },
  };
  return homescroll;
}
