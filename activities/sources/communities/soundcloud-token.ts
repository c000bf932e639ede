// SoundCloud issues an app only 50 tokens in 12 hours, so the current one is kept in Postgres.
import { createHash } from 'node:crypto';
import { z } from 'zod';
import { readToken, saveToken, takeToken } from '../../../db/source-tokens.ts';
import type { Reply } from '../reply.ts';
import type { Request } from '../service.ts';
import type { Tools } from '../source.ts';

export interface App {
  authUrl: string;
  clientId: string | undefined;
  clientSecret: string | undefined;
}

const grant = z.object({ access_token: z.string().regex(/^[!-~]+$/), refresh_token: z.string().optional() });

/** A GET that renews the token once if it has expired. Undefined if the user has gone, or is private. */
export async function findSignedIn(app: App, tools: Tools, url: string): Promise<Reply | undefined> {
  const { db, service } = tools;
  const get = (token: string, allow: number[]): Promise<Reply | undefined> =>
    service.find(url, { headers: { authorization: `OAuth ${token}` }, allow });

  const saved = await readToken(db, nameOf(app, 'access'));
  let reply = saved ? await get(saved, [401, 403]) : undefined;
  if (!saved || reply?.status === 401) reply = await get(await renew(app, tools), [403]);
  if (reply?.status !== 403) return reply;
  // The API's own 403 about a user is that user's privacy. Any other is about us.
  if (reply.url.pathname.includes('/users/') && reply.peek(z.object({ code: z.literal(403) }))) return undefined;
  throw service.errorFor(reply);
}

async function renew(app: App, { db, service }: Tools): Promise<string> {
  const { authUrl, clientId = '', clientSecret = '' } = app;
  const ask = (request: Request): Promise<Reply> =>
    service.send(`${authUrl}/oauth/token`, { ...request, allow: [400, 401] });

  const refreshToken = await takeToken(db, nameOf(app, 'refresh'));
  const client = { client_id: clientId, client_secret: clientSecret };
  let reply = refreshToken
    ? await ask({ form: { grant_type: 'refresh_token', refresh_token: refreshToken, ...client } })
    : undefined;
  if (!reply?.ok) {
    const authorization = `Basic ${btoa(`${clientId}:${clientSecret}`)}`;
    reply = await ask({ form: { grant_type: 'client_credentials' }, headers: { authorization } });
  }
  if (!reply.ok) throw service.refusal(`${reply.url.host} answered HTTP ${reply.status}`);

  const { access_token: access, refresh_token: refresh } = reply.json(grant);
  if (refresh) await saveToken(db, nameOf(app, 'refresh'), refresh);
  await saveToken(db, nameOf(app, 'access'), access);
  return access;
}

/** New credentials get new tokens. */
function nameOf({ authUrl, clientId, clientSecret }: App, kind: 'access' | 'refresh'): string {
  const app = createHash('sha256').update(`${authUrl} ${clientId} ${clientSecret}`).digest('hex');
  return `soundcloud-${kind}-${app.slice(0, 16)}`;
}
