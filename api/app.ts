import { fileURLToPath } from 'node:url';
import type { Client } from '@temporalio/client';
import express, { type Express } from 'express';
import type { Logger } from 'pino';
import type { Db } from '../db/database.ts';

export interface ApiSettings {
  /** The feed's origin, against which framing is judged. */
  publicUrl: URL;
}

export interface ApiParts {
  db: Db;
  settings: ApiSettings;
  log: Logger;
  /** Absent when only the feed is being served. */
  temporal?: Client;
  /** Throws unless whatever else this process runs is working. */
  checkHealth?: () => Promise<void>;
}

export async function createApp({ db, checkHealth }: ApiParts): Promise<Express> {
  const app = express();
  app.get('/healthz', async (_request, response) => {
    try {
      await Promise.all([db.selectFrom('secrets').select('name').limit(1).execute(), checkHealth?.()]);
      response.json({ ok: true });
    } catch {
      response.status(503).json({ ok: false });
    }
  });
  app.use(express.static(fileURLToPath(new URL('../web', import.meta.url))));
  return app;
}
