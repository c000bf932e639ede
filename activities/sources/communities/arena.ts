// Are.na. Nothing lists its users, so their ids are counted through, until a long run of them does not exist.
import { z } from 'zod';
import { SourceError, TryLater } from '../errors.ts';
import { linksOf, type Profile, segment } from '../profile.ts';
import { key, optionalText } from '../reply.ts';
import { bearer, type Service } from '../service.ts';
import { baseUrl, credential, enabled, wholeNumber } from '../settings.ts';
import { defineSource, type Method, type Page } from '../source.ts';

interface Cursor {
  next: number;
  lastFound: number;
  /** Ids in a row that were refused. */
  refused?: number;
  /** Set once the ids have run out, and those that failed are being tried again. */
  retryFrom?: number;
}

type Outcome = Profile | 'missing' | 'hidden' | 'failed' | 'unauthorized';

interface Reader {
  batch: number;
  read(service: Service, ids: number[]): Promise<{ outcomes: Outcome[]; pauseMs?: number }>;
}

// A private user and a barred client get the same answer, but so many private users in a row are not likely.
const REFUSALS_TO_STOP = 25;

export const arena = defineSource({
  name: 'arena',
  summary: 'Are.na: every user, by id',
  settings: {
    enabled,
    url: baseUrl('https://api.are.na'),
    token: credential,
    appToken: credential,
    gap: wholeNumber(1, 10_000_000, 1_000),
  },
  lacks: (values) =>
    values.enabled
      ? undefined
      : "arena is off, because Are.na's API terms prohibit automated crawling and harvesting. If Are.na (help@are.na) has given you permission, set HOMESCROLL_ARENA_ENABLED=true.",
  methods({ url, token, appToken, gap }) {
    const credentials = appToken ? 'HOMESCROLL_ARENA_APP_TOKEN' : 'HOMESCROLL_ARENA_TOKEN';
    const reader = appToken ? graphQl(url, appToken) : rest(url, token);
    // Thirty requests a minute, which is what a guest may make.
    return { users: { pauseMs: 2_000, credentials, read: countThrough(reader, gap) } };
  },
});

const countThrough =
  (reader: Reader, gap: number): Method<Cursor>['read'] =>
  async (cursor = { next: 1, lastFound: 0 }, { service, frontier }) => {
    const { next, lastFound, retryFrom = 0 } = cursor;
    if (next - lastFound <= gap) {
      const ids = Array.from({ length: reader.batch }, (_, n) => next + n);
      const { outcomes, pauseMs } = await reader.read(service, ids);
      const refused = outcomes.every((it) => it === 'unauthorized') ? (cursor.refused ?? 0) + ids.length : 0;
      if (refused >= REFUSALS_TO_STOP) throw service.refusal(`Are.na has refused ${refused} users in a row`);
      if (outcomes.every((it) => it === 'failed') && !service.skipsServerErrors)
        throw new TryLater('Are.na gave errors');
      const found = ids.findLast((_, n) => outcomes[n] !== 'missing') ?? lastFound;
      return {
        ...pageOf(ids, outcomes, false),
        pauseMs,
        cursor: { next: next + ids.length, lastFound: found, refused },
      };
    }
    if (lastFound === 0) {
      throw new SourceError(
        `none of the first ${gap} ids is a user; check HOMESCROLL_ARENA_URL and HOMESCROLL_ARENA_GAP.`,
      );
    }

    const ids = (await frontier.next('unread', reader.batch, { from: retryFrom })).map(({ rank }) => rank);
    if (ids.length > 0) {
      const { outcomes, pauseMs } = await reader.read(service, ids);
      return { ...pageOf(ids, outcomes, true), pauseMs, cursor: { ...cursor, retryFrom: Math.max(...ids) + 1 } };
    }
    const isAnyUnread = (await frontier.next('unread', 1)).length > 0;
    const notice = isAnyUnread
      ? 'some users were private or could not be read; the next crawl will try them again.'
      : undefined;
    return { cursor: { next: lastFound + 1, lastFound }, last: true, notice };
  };

function pageOf(ids: number[], outcomes: Outcome[], isRetry: boolean): Page<never> {
  const profiles = outcomes.filter((outcome) => typeof outcome === 'object');
  const marks = ids
    .map((id, n) => ({
      list: 'unread',
      key: String(id),
      rank: id,
      done: outcomes[n] !== 'failed' && outcomes[n] !== 'unauthorized',
    }))
    .filter(({ done }) => isRetry || !done);
  return { profiles: profiles.length, candidates: profiles.flatMap((it) => linksOf('arena', it)), marks };
}

const profileOf = (slug: string, bio?: string | null): Profile => ({
  url: `https://www.are.na/${segment(slug)}`,
  bios: [bio],
});

const REST_OUTCOMES: Record<number, Outcome> = { 403: 'unauthorized', 404: 'missing' };
const restUser = z.object({ slug: key, bio: z.object({ markdown: optionalText }).nullish() });

const rest = (url: string, token?: string): Reader => ({
  batch: 1,
  async read(service, [id]) {
    const reply = await service.send(`${url}/v3/users/${id}`, {
      headers: bearer(token),
      allow: [403, 404, ...(service.skipsServerErrors ? [500] : [])],
    });
    // A 403 that is not the API's own is a block.
    if (reply.status === 403 && !reply.peek(z.object({ error: z.string() }))) throw service.errorFor(reply);
    const perMinute = Number(reply.headers.get('x-ratelimit-limit'));
    const pauseMs = perMinute >= 1 ? 60_000 / perMinute : undefined;
    if (!reply.ok) return { outcomes: [REST_OUTCOMES[reply.status] ?? 'failed'], pauseMs };
    const { slug, bio } = reply.json(restUser);
    return { outcomes: [profileOf(slug, bio?.markdown)], pauseMs };
  },
});

const graphQlUser = z.object({ slug: key, bio: z.string().nullable(), is_indexable: z.boolean().nullable() });
const failures = z.object({
  errors: z.array(
    z.object({
      message: z.string(),
      path: z.array(z.unknown()).nullish(),
      extensions: z.object({ code: optionalText }).nullish(),
    }),
  ),
});

const graphQl = (url: string, appToken: string): Reader => ({
  batch: 25,
  async read(service, ids) {
    const aliases = ids.map((_, n) => `u${n}: user(id: $i${n}) { id slug bio(format: MARKDOWN) is_indexable }`);
    const query = `query (${ids.map((_, n) => `$i${n}: ID!`).join(', ')}) { ${aliases.join(' ')} }`;
    const variables = Object.fromEntries(ids.map((id, n) => [`i${n}`, String(id)]));
    const reply = await service.send(`${url}/graphql`, {
      headers: { 'x-app-token': appToken },
      json: { query, variables },
    });

    const errors = reply.peek(failures)?.errors ?? [];
    const general = errors.find(({ path }) => !path);
    if (general?.extensions?.code === 'UNAUTHORIZED') throw service.refusal('Are.na answered UNAUTHORIZED');
    const shape = z.object(Object.fromEntries(ids.map((_, n) => [`u${n}`, graphQlUser.nullable()])));
    const { data } = reply.json(z.object({ data: shape }), general?.message);

    const outcomes = ids.map((_, n): Outcome => {
      const user = data[`u${n}`];
      const error = errors.find(({ path }) => path?.[0] === `u${n}`) ?? (user ? undefined : general);
      const code = error?.extensions?.code;
      if (error && code !== 'NOT_FOUND') return code === 'UNAUTHORIZED' ? 'unauthorized' : 'failed';
      if (!user) return 'missing';
      return user.is_indexable === false ? 'hidden' : profileOf(user.slug, user.bio);
    });
    return { outcomes };
  },
});
