import type { Failure } from '../outcome.ts';
import type { Headers } from '../validate/frame-policy.ts';
import { Connection } from './connections.ts';
import { isRedirect, judgePage } from './judge-response.ts';
import { explainError } from './network-errors.ts';
import type { Reply } from './results.ts';
import { MAX_ROBOTS_BYTES } from './robots-rules.ts';
import { MalformedReply, type Response } from './sloppy-reply.ts';

export interface GetRequest {
  url: string;
  addresses: string[];
  want: 'page' | 'robots';
  userAgent: string;
  timeoutMs: number;
  anyType?: boolean;
  conditions?: Record<string, string>;
  /** No other request waits for this host, so a page ends the connection. */
  isLast?: boolean;
}

export type GetResult = (Reply | Failure) & { elapsedMs?: number };

// Bytes on the wire. A longer body is cut, not lost. One byte more tells a robots.txt's reader that it was.
const MAX_BYTES = { page: 2 * 1024 * 1024, robots: MAX_ROBOTS_BYTES + 1 };
const ACCEPT = { page: 'text/html,application/xhtml+xml;q=0.9,*/*;q=0.5', robots: 'text/plain,*/*;q=0.5' };

// An unwanted body is read only while that is cheaper than a new connection for the next request.
const DISCARD_BYTES = 128 * 1024;
const DISCARD_MS = 500;

// These are stored with the page. Only a policy is ever long for a good reason.
const MAX_HEADER_LENGTH = 16 * 1024;
const KEPT_HEADERS = [
  ...['location', 'refresh', 'retry-after', 'date', 'x-robots-tag', 'etag', 'last-modified'],
  ...['content-type', 'content-encoding', 'content-disposition', 'x-content-type-options'],
  ...['content-security-policy', 'x-frame-options'],
  ...['cf-mitigated', 'x-vercel-mitigated', 'x-amzn-waf-action'],
];

/** One GET, following no redirect, under one deadline. */
export async function httpGet(request: GetRequest): Promise<GetResult> {
  const began = performance.now();
  const url = new URL(request.url);
  const connect = (): Connection => new Connection(url, request.addresses);
  const attempt = (connection: Connection, method: Method): Promise<Reply | Failure> =>
    exchange(connection, method, url, { ...request, timeoutMs: request.timeoutMs - (performance.now() - began) });

  const idle = Connection.takeIdle(url);
  let result = await attempt(idle ?? connect(), 'get');
  // The server may have closed an idle connection just as it was used again, or left stray bytes on it.
  if (idle && !idle.answered && result.kind !== 'reply' && result.reason !== 'timeout') {
    result = await attempt(connect(), 'get');
  }
  if (result.kind === 'rejected' && result.reason === 'bad-response')
    result = await attempt(connect(), 'getForgivingly');
  return { ...result, elapsedMs: performance.now() - began };
}

type Method = 'get' | 'getForgivingly';

async function exchange(
  connection: Connection,
  method: Method,
  url: URL,
  { want, userAgent, timeoutMs, conditions, anyType, isLast }: GetRequest,
): Promise<Reply | Failure> {
  let timedOut = false;
  let reusable = false;
  const deadline = setTimeout(() => {
    timedOut = true;
    connection.close();
  }, timeoutMs);
  const explain = (error: unknown): Failure => explainError(timedOut ? { code: 'ETIMEDOUT' } : error, connection);

  try {
    const asked = { 'user-agent': userAgent, accept: ACCEPT[want], 'accept-encoding': 'gzip, deflate, br, zstd' };
    const { statusCode: status, headers, body } = await connection[method](url, { ...asked, ...conditions });
    const reply: Reply = { kind: 'reply', status, headers: keptHeaders(headers) };

    if (!isRedirect(reply) && (want === 'page' ? !judgePage(reply, anyType) : status < 300)) {
      const { bytes, complete, error } = await readUpTo(body, MAX_BYTES[want]);
      reusable = complete && !isLast;
      if (!error) return { ...reply, body: bytes };
      // A browser shows as much of a page as arrived. Half a robots.txt may lack the rule that matters.
      const failure = explain(error);
      const mayBeMended = timedOut || (failure.reason === 'bad-response' && method === 'get');
      return want === 'page' && bytes.length > 0 && !mayBeMended
        ? { ...reply, body: bytes, isCutShort: true }
        : failure;
    }
    if (want === 'robots' || isRedirect(reply)) reusable = await discard(body, connection);
    return reply;
  } catch (error) {
    return explain(error);
  } finally {
    clearTimeout(deadline);
    if (reusable && method === 'get') connection.keep();
    else connection.close();
  }
}

async function readUpTo(
  body: Response['body'],
  limit: number,
): Promise<{ bytes: Uint8Array; complete: boolean; error?: unknown }> {
  const chunks: Buffer[] = [];
  let length = 0;
  try {
    for await (const chunk of body) {
      chunks.push(chunk);
      length += chunk.length;
      if (length > limit) break;
    }
  } catch (error) {
    return { bytes: Buffer.concat(chunks), complete: false, error };
  }
  return { bytes: Buffer.concat(chunks, Math.min(length, limit)), complete: length <= limit };
}

/** Returns whether the body was read to its end. */
async function discard(body: Response['body'], connection: Connection): Promise<boolean> {
  const timer = setTimeout(() => connection.close(), DISCARD_MS);
  const { complete } = await readUpTo(body, DISCARD_BYTES);
  clearTimeout(timer);
  return complete;
}

function keptHeaders(all: Response['headers']): Headers {
  const headers: Headers = {};
  for (const name of KEPT_HEADERS) {
    const value = all[name];
    if (value === undefined) continue;
    const values = typeof value === 'string' ? [value] : value;
    // Browsers refuse these too.
    if ((name === 'location' || name === 'content-disposition') && new Set(values).size > 1) {
      throw new MalformedReply(`its ${name} headers disagree`);
    }
    // A URL may hold commas, and a robots directive's scope ends with its header.
    const joined = name === 'location' ? values[0] : values.join(name === 'x-robots-tag' ? '\n' : ', ');
    // A policy is never cut, as frame-ancestors may be its last directive.
    headers[name] = name === 'content-security-policy' ? joined : joined?.slice(0, MAX_HEADER_LENGTH);
  }
  return headers;
}
