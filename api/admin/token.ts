import { hash, timingSafeEqual } from 'node:crypto';
import type { RequestHandler } from 'express';
import { LRUCache } from 'lru-cache';
import type { Logger } from 'pino';
import { ApiError } from '../http/errors.ts';
import { clientKey } from '../http/security.ts';

export const GUESSES_PER_MINUTE = 10;

// Digests are all of one length, so the comparison does not even reveal the token's.
const digest = (text: string): Buffer => hash('sha256', text, 'buffer');

/** Takes the token only as a header. No browser adds that by itself, so no other page can act for the operator. */
export function requireToken(token: string, log: Logger): RequestHandler {
  const wanted = digest(token);
  const guesses = new LRUCache<string, number>({ max: 100_000, ttl: 60_000, noUpdateTTL: true });

  return (request, response, next) => {
    const client = clientKey(request);
    const wrongSoFar = guesses.get(client) ?? 0;
    // The right token is refused too, or the reply would still tell a guesser when they had hit on it.
    if (wrongSoFar >= GUESSES_PER_MINUTE) {
      response.set('retry-after', String(Math.ceil(guesses.getRemainingTTL(client) / 1000)));
      throw new ApiError('rate-limited', 'Too many wrong tokens have been tried. Wait a minute.');
    }
    const given = /^Bearer +(.+)$/i.exec(request.get('authorization') ?? '')?.[1];
    if (given && timingSafeEqual(digest(given), wanted)) return next();

    // A request with no token is no guess. Any framed site can send one, and could otherwise lock its reader out.
    if (given) {
      guesses.set(client, wrongSoFar + 1);
      log.warn({ event: 'admin.refused' }, 'A wrong admin token was tried');
    }
    response.set('www-authenticate', 'Bearer');
    throw new ApiError('unauthorized', given ? 'That is not the admin token.' : 'This needs the admin token.');
  };
}
