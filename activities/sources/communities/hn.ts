// Hacker News. Threads give links at once. They, Algolia and BigQuery give usernames, and Firebase gives each bio.
import { z } from 'zod';
import type { Find } from '../../../db/finds.ts';
import type { Mark } from '../../../db/frontier.ts';
import { Gate } from '../../runtime/gate.ts';
import { SourceError, TryLater, UnexpectedReply } from '../errors.ts';
import { linksOf, segment } from '../profile.ts';
import { key, optionalText } from '../reply.ts';
import type { Service } from '../service.ts';
import { baseUrl, credential, matching, names } from '../settings.ts';
import { defineSource, type Method } from '../source.ts';
import { advance, type Sweep } from '../sweep.ts';
import { bigQueryUsernames } from './hn-bigquery.ts';

const SHARE_YOUR_SITE_THREADS = ['46618714', '36575081', '30934529'];
const SITE = 'https://news.ycombinator.com';
// Algolia allows 10,000 requests an hour, which two methods share.
const ALGOLIA_PAUSE_MS = 500;
const PROFILES = { aPage: 200, atOnce: 16 };

export const hn = defineSource({
  name: 'hn',
  summary: 'Hacker News: "share your site" threads, then profiles',
  settings: {
    from: names('thread ids, such as 36575081', /^(?:https:\/\/news\.ycombinator\.com\/item\?id=)?(\d{1,12})$/),
    algoliaUrl: baseUrl('https://hn.algolia.com/api/v1'),
    firebaseUrl: baseUrl('https://hacker-news.firebaseio.com/v0'),
    bigqueryUrl: baseUrl('https://bigquery.googleapis.com/bigquery/v2'),
    bigqueryProject: matching('the id of a Google Cloud project', /^[a-z][a-z\d.:-]{1,100}$/),
    bigqueryToken: credential,
  },
  lacks: ({ bigqueryProject, bigqueryToken }) =>
    bigqueryProject && !bigqueryToken
      ? 'hn needs HOMESCROLL_HN_BIGQUERY_TOKEN (from gcloud auth print-access-token) to use the BigQuery project.'
      : undefined,
  methods: ({ from, algoliaUrl, firebaseUrl, bigqueryUrl, bigqueryProject, bigqueryToken }) => ({
    threads: threads(algoliaUrl, [...from, ...SHARE_YOUR_SITE_THREADS]),
    profiles: profiles(firebaseUrl),
    algolia: recentAuthors(algoliaUrl),
    ...(bigqueryProject && { bigquery: bigQueryUsernames(bigqueryUrl, bigqueryProject, bigqueryToken) }),
  }),
});

const item = z.object({
  id: z.number(),
  author: key.nullish(),
  text: optionalText,
  // Checked a level at a time, since a thread can be deeper than the stack.
  children: z.array(z.unknown()),
});

const threads = (algoliaUrl: string, ids: string[]): Method => ({
  pauseMs: ALGOLIA_PAUSE_MS,
  async read(_, { service, frontier, crawlId }) {
    const missing = `missing-from-crawl-${crawlId}`;
    const [id] = await frontier.unseen(missing, await frontier.unseen('threads', ids, String), String);
    if (!id) return { last: true };
    const reply = await service.find(`${algoliaUrl}/items/${id}`);
    if (!reply) return { marks: [{ list: missing, key: id, done: true }], notice: `there is no thread ${id}.` };

    const items = [reply.json(item)];
    for (const { children } of items) for (const child of children) items.push(reply.check(item, child));
    const comments = items.slice(1).flatMap(({ id, author, text }) => (author ? { id, author, text } : []));
    return {
      profiles: comments.length,
      candidates: comments.flatMap(({ id, text }) =>
        linksOf('hn-thread', { url: `${SITE}/item?id=${id}`, bios: [text] }),
      ),
      marks: [
        { list: 'threads', key: id, done: true },
        ...comments.map(({ author }) => ({ list: 'users', key: author, rank: 0, note: 'hn-profile' })),
      ],
    };
  },
});

const search = z.object({
  hits: z.array(z.object({ author: key.nullish(), created_at_i: z.int() })),
  // Algolia reports a query that it will not serve as an empty success with a message.
  message: z.undefined().optional(),
});

/** A search gives at most 1,000 hits, so each page is a new search, further back in time. */
const recentAuthors = (algoliaUrl: string): Method<Sweep> => ({
  pauseMs: ALGOLIA_PAUSE_MS,
  async read(cursor = {}, { service }) {
    const numericFilters = cursor.upTo === undefined ? undefined : `created_at_i<=${cursor.upTo}`;
    const query = { tags: '(story,comment)', hitsPerPage: 1000, numericFilters };
    const { hits } = (await service.send(`${algoliaUrl}/search_by_date`, { query })).json(search);
    const times = hits.map((hit) => hit.created_at_i);
    const { sweep, ended } = advance(cursor, times);
    const marks = hits.flatMap(({ author }) =>
      author ? { list: 'users', key: author, rank: 2, note: 'hn-algolia' } : [],
    );
    return { cursor: sweep, marks, last: ended };
  },
});

/** A link is tagged with the method that first named its user. */
const profiles = (firebaseUrl: string): Method => ({
  pauseMs: 0,
  async read(_, { service, frontier, wanted }) {
    // The failures may be an outage, so few are given up on at a time.
    const count = service.skipsServerErrors ? PROFILES.atOnce : Math.max(wanted, PROFILES.atOnce);
    const users = await frontier.next('users', Math.min(count, PROFILES.aPage));
    if (users.length === 0) return 'idle';
    const candidates: Find[] = [];
    const marks: Mark[] = [];
    const errors: unknown[] = [];
    let unknown = 0;
    const gate = new Gate(PROFILES.atOnce);
    const readUser = async (name: string, tag: string): Promise<void> => {
      if (errors.length >= PROFILES.atOnce) return;
      try {
        const found = await userAt(service, `${firebaseUrl}/user/${segment(name)}.json`);
        if (found === null) unknown++;
        candidates.push(...linksOf(tag, { url: `${SITE}/user?id=${segment(name)}`, bios: [found?.about] }));
        marks.push({ list: 'users', key: name, done: true });
      } catch (error) {
        errors.push(error);
      }
    };
    await Promise.all(users.map(({ key, note }) => gate.run(() => readUser(key, note ?? 'hn-profile'))));

    // Users that failed for a passing reason stay in the queue, and the rest are kept.
    const lasting = errors.find((error) => !(error instanceof TryLater));
    if (lasting || marks.length === 0) throw lasting ?? errors[0];
    if (unknown === users.length && unknown >= PROFILES.atOnce) {
      throw new UnexpectedReply(new URL(firebaseUrl).host, `none of ${unknown} users exists`);
    }
    return { candidates, marks, profiles: marks.length, pauseMs: errors.length > 0 ? 2_000 : undefined };
  },
});

const user = z.object({ id: z.string(), about: optionalText }).nullable();

/** Null if there is no such user, and undefined if it has been given up on. */
async function userAt(service: Service, url: string): Promise<z.infer<typeof user> | undefined> {
  // Firebase says null for an unknown user, and now and then for one that exists.
  for (let tries = 0; tries < 2; tries++) {
    const reply = await service.find(url);
    // So a 404 means a wrong address, and must not use up the queue.
    if (!reply && !service.skipsServerErrors) throw new SourceError('Firebase answered 404; check its URL setting.');
    const found = reply?.json(user);
    if (found !== null) return found;
  }
  return null;
}
