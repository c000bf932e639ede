// Bot challenges come as a 429, a 403, a 503 or even a success. Waiting does not end one, and homescroll solves none.
import { draftPage } from '../../convert/draft-page.ts';
import type { Reply } from './reply.ts';

const FIREWALLS = { 'x-vercel-mitigated': 'Vercel', 'cf-mitigated': 'Cloudflare', 'x-amzn-waf-action': 'AWS WAF' };
// A challenge is a short page, and this one is parsed on the worker's main thread.
const PARSED_LENGTH = 64 * 1024;

/** The firewall whose header says that this reply is a challenge. Vercel's `deny` with a 429 is a mere rate limit. */
export function challengeInHeaders({ headers, status }: Reply): string | undefined {
  const isChallenge = (action: string | null): boolean =>
    action === 'challenge' || action === 'captcha' || (action === 'deny' && status !== 429);
  return Object.entries(FIREWALLS).find(([header]) => isChallenge(headers.get(header)))?.[1];
}

/** The phrase that shows this reply to be a challenge, by the same test as for a crawled page. */
export function challengeInBody(reply: Reply): string | undefined {
  if (!reply.isHtml) return undefined;
  const body = Buffer.from(reply.text.slice(0, PARSED_LENGTH));
  const headers = { 'content-type': 'text/html; charset=utf-8' };
  const page = draftPage({ url: reply.url.href, status: 403, headers, body });
  return 'reason' in page && page.reason === 'bot-wall' ? `"${page.detail}"` : undefined;
}
