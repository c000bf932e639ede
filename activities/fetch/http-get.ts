import type { Dispatcher } from 'undici';
import type { Failure } from '../outcome.ts';
import type { Headers } from '../validate/frame-policy.ts';
import { Connection } from './connections.ts';
import { isRedirect, judgePage } from './judge-response.ts';
import { explainError } from './network-errors.ts';
import type { Reply } from './results.ts';

export interface GetRequest {
  url: string;
  addresses: string[];
  want: 'page' | 'robots';
  userAgent: string;
  timeoutMs: number;
}

export type GetResult = (Reply | Failure) & { elapsedMs?: number };

// Bytes on the wire. A longer body is cut, not lost. RFC 9309 asks for at least 500 KiB of a robots.txt.
const MAX_BYTES = { page: 2 * 1024 * 1024, robots: 512 * 1024 };
const ACCEPT = { page: 'text/html,application/xhtml+xml;q=0.9,*/*;q=0.5', robots: 'text/plain,*/*;q=0.5' };

// An unwanted body is read only while that is cheaper than a new connection for the next request.
const DISCARD_BYTES = 128 * 1024;
const DISCARD_MS = 500;

// These are stored with the page. Only a policy is ever long for a good reason.
const MAX_HEADER_LENGTH = 64 * 1024;
const KEPT_HEADERS = [
  ...['location', 'refresh', 'retry-after', 'date', 'x-robots-tag'],
  ...['content-type', 'content-encoding', 'content-disposition', 'x-content-type-options'],
  ...['content-security-policy', 'x-frame-options'],
  ...['cf-mitigated', 'x-vercel-mitigated', 'x-amzn-waf-action'],
];

/** One GET, following no redirect, under one deadline. */
export async function httpGet(request: GetRequest): Promise<GetResult> {
  const began = performance.now();
  const url = new URL(request.url);
  const idle = Connection.takeIdle(url);
  let result = await exchange(idle ?? new Connection(url, request.addresses), url, request, request.timeoutMs);
  // The server may have closed an idle connection just as it was used again.
  if (idle && result.kind === 'deferred' && result.reason === 'connection-lost' && !idle.answered) {
    const timeLeft = request.timeoutMs - (performance.now() - began);
    result = await exchange(new Connection(url, request.addresses), url, request, timeLeft);
  }
  return { ...result, elapsedMs: performance.now() - began };
}

async function exchange(
  connection: Connection,
  url: URL,
  { want, userAgent }: GetRequest,
  timeoutMs: number,
): Promise<Reply | Failure> {
  let timedOut = false;
  let reusable = false;
  const deadline = setTimeout(() => {
    timedOut = true;
    connection.close();
  }, timeoutMs);
  connection.answered = false;

  try {
    const response = await connection.client.request({
      method: 'GET',
      path: url.pathname + url.search,
      headers: { 'user-agent': userAgent, accept: ACCEPT[want], 'accept-encoding': 'gzip, deflate, br, zstd' },
    });
    connection.answered = true;
    response.body.on('error', () => {});
    const reply: Reply = { kind: 'reply', status: response.statusCode, headers: keptHeaders(response.headers) };

    if (!isRedirect(reply) && (want === 'page' ? !judgePage(reply) : reply.status < 300)) {
      const { bytes, complete } = await readUpTo(response.body, MAX_BYTES[want]);
      reusable = complete;
      return { ...reply, body: bytes };
    }
    if (want === 'robots' || isRedirect(reply)) reusable = await discard(response.body);
    return reply;
  } catch (error) {
    return explainError(timedOut ? { code: 'ETIMEDOUT' } : error, connection.phase);
  } finally {
    clearTimeout(deadline);
    if (reusable) connection.keep();
    else connection.close();
  }
}

type Body = Dispatcher.ResponseData['body'];

async function readUpTo(body: Body, limit: number): Promise<{ bytes: Uint8Array; complete: boolean }> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of body) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > limit) break;
  }
  return { bytes: Buffer.concat(chunks, Math.min(length, limit)), complete: length <= limit };
}

/** Returns whether the body was read to its end. */
async function discard(body: Body): Promise<boolean> {
  const timer = setTimeout(() => body.destroy(), DISCARD_MS);
  try {
    return (await readUpTo(body, DISCARD_BYTES)).complete;
  } catch {
    return false;
  } finally {
    clearTimeout(timer);
  }
}

function keptHeaders(all: Dispatcher.ResponseData['headers']): Headers {
  const headers: Headers = {};
  for (const name of KEPT_HEADERS) {
    const value = all[name];
    if (value === undefined) continue;
    const values = [value].flat();
    // A URL may hold commas, and a robots directive's scope ends with its header.
    const joined = name === 'location' ? values[0] : values.join(name === 'x-robots-tag' ? '\n' : ', ');
    headers[name] = joined?.slice(0, MAX_HEADER_LENGTH);
  }
  return headers;
}
