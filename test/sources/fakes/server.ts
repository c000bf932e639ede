import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface Call {
  path: string;
  query: URLSearchParams;
  headers: IncomingHttpHeaders;
  body: string;
}

export interface Answer {
  status?: number;
  headers?: Record<string, string>;
  /** A string is sent as it is, and anything else as JSON. */
  body?: unknown;
  hangUp?: boolean;
}

export type Fake = Awaited<ReturnType<typeof startFake>>;

/** The site of a made-up person. Tests that crawl pass their own. */
export type SiteOf = (name: string) => string;
export const siteOf: SiteOf = (name) => `https://${name}.example/`;

export const range = (count: number, first = 0) => Array.from({ length: count }, (_, n) => first + n);

/** A service gives only the fields that the request names. */
export const selected = (request: string, row: object) =>
  Object.fromEntries(Object.entries(row).filter(([field]) => new RegExp(`\\b${field}\\b`).test(request)));

/** A service on loopback. `intercept` can answer in its place. */
export async function startFake(serve: (call: Call, url: string) => Answer) {
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? '', fake.url);
    const call = {
      path: pathname,
      query: searchParams,
      headers: request.headers,
      body: await text(request).catch(String),
    };
    fake.calls.push(call);
    const { status = 200, headers, body, hangUp } = (await fake.intercept(call)) ?? serve(call, fake.url);
    if (hangUp) response.destroy();
    else response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const fake = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    calls: [] as Call[],
    intercept: (_call: Call): Answer | undefined | Promise<Answer | undefined> => undefined,
    /** Gives `answer` to the next call whose path or body matches. */
    once(pattern: RegExp, answer: Answer) {
      const { intercept } = fake;
      let isUsed = false;
      fake.intercept = (call) => {
        if (isUsed || !pattern.test(call.path + call.body)) return intercept(call);
        isUsed = true;
        return answer;
      };
    },
    callsTo: (pattern: RegExp) => fake.calls.filter(({ path, body }) => pattern.test(path + body)),
    close: () => server.close().closeAllConnections(),
  };
  return fake;
}

/** Who follows whom. `ghost` has been deleted, `shy` is private, and `dee` is three steps from `ann`. */
export const FOLLOWS: Record<string, string[]> = {
  ann: ['bo', 'shy', 'cy', 'ghost', 'eve'],
  bo: ['ann', 'cy', 'fay'],
  cy: [],
  eve: ['bo'],
  shy: ['secret'],
  fay: ['dee'],
  dee: [],
};
export const WITHIN_TWO_STEPS = ['ann', 'bo', 'cy', 'eve', 'fay'];

/** Two follows a page, which every service is free to do. */
export function pageOfFollows(name: string, token: string | null | undefined, size = 2) {
  const start = Number(token?.replace(/\D/g, '') ?? 0);
  const end = start + Math.min(size, 2);
  const all = FOLLOWS[name] ?? [];
  return { names: all.slice(start, end), next: end < all.length ? `page${String(end).padStart(12, '0')}` : undefined };
}
