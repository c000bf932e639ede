// Hugging Face. The API's lists give names, and only a profile's page gives its homepage. Pages are the scarce quota.
import { z } from 'zod';
import type { Mark } from '../../../db/frontier.ts';
import { UnexpectedReply } from '../errors.ts';
import { linksOf, segment } from '../profile.ts';
import { key, optionalText, type Reply } from '../reply.ts';
import { bearer } from '../service.ts';
import { baseUrl, credential, names } from '../settings.ts';
import { defineSource, type Method, type Page, type Tools } from '../source.ts';
import { crawlDelayFor, readProfilePage } from './huggingface-page.ts';

interface Hub {
  url: string;
  token: string | undefined;
  from: string[];
}

const REPOSITORY_LISTS = ['models', 'spaces', 'datasets'].map((kind) => `/api/${kind}?limit=500`);
const STRANGE_PAGES_TO_STOP = 5;

export const huggingface = defineSource({
  name: 'huggingface',
  summary: 'Hugging Face: profiles of owners, members and those they follow',
  settings: {
    from: names('user or organisation names', /^(?:https:\/\/huggingface\.co\/)?(\w[\w.-]{0,95})\/?$/),
    url: baseUrl('https://huggingface.co'),
    token: credential,
  },
  methods(hub) {
    const credentials = hub.token && 'HOMESCROLL_HUGGINGFACE_TOKEN';
    // Without a token, five minutes allow 500 API calls and 100 pages. Each profile takes one of each.
    return {
      lists: { pauseMs: 1_000, credentials, read: lists(hub) },
      profiles: { pauseMs: 3_000, credentials, read: profiles(hub) },
    };
  },
});

const repositories = z.array(z.object({ id: key, likes: z.int().min(0).catch(0) }));
const people = z.array(z.object({ user: key }));

const lists =
  ({ url, token, from }: Hub): Method<{ list: string; path: string }>['read'] =>
  async (cursor, { service, frontier }) => {
    const starts = [
      ...(await frontier.unseen('lists', REPOSITORY_LISTS, String)).map((path) => ({ list: 'lists', key: path })),
      ...(await frontier.unseen('names', from, String)).map((name) => ({ list: 'names', key: name, rank: -(2 ** 40) })),
    ];
    if (starts.length > 0) return { cursor, marks: starts, pauseMs: 0 };
    const list = cursor?.list ?? (await frontier.next('lists', 1))[0]?.key;
    if (!list) return 'idle';

    const address = cursor ? new URL(url).origin + cursor.path : url + list;
    const ofRepositories = REPOSITORY_LISTS.includes(list);
    const reply = await service[ofRepositories ? 'send' : 'find'](address, { headers: bearer(token) });
    const marks =
      ofRepositories && reply
        ? ownersIn(reply)
        : (reply?.json(people) ?? []).map(({ user }) => ({ list: 'names', key: user }));
    const path = reply?.nextPath;
    if (path && path !== cursor?.path) return { cursor: { list, path }, marks };
    return { marks: [...marks, { list: 'lists', key: list, done: true }] };
  };

/** Those with the most repositories and likes are read first. */
function ownersIn(reply: Reply): Mark[] {
  const activity = new Map<string, number>();
  for (const { id, likes } of reply.json(repositories)) {
    const [owner, name] = id.split('/');
    if (owner && name) activity.set(owner, (activity.get(owner) ?? 0) + 1 + likes);
  }
  return [...activity].map(([owner, score]) => ({ list: 'names', key: owner, rank: -score }));
}

/** The cursor holds the latest names whose pages were unreadable. They are not given up until another page is fine. */
const profiles =
  (hub: Hub): Method<{ strange: string[]; proven: boolean }>['read'] =>
  async ({ strange, proven } = { strange: [], proven: false }, tools) => {
    const queue = await tools.frontier.next('names', strange.length + 1);
    const untried = queue.find(({ key }) => !strange.includes(key))?.key;
    const name = untried ?? (proven ? undefined : queue[0]?.key);
    if (!name) return 'idle';
    const { layout, ...page } = await readProfile(hub, name, tools);
    const finish = (key: string): Mark => ({ list: 'names', key, done: true });

    if (layout === 'strange') {
      if (untried && strange.length + 1 < STRANGE_PAGES_TO_STOP) {
        return { cursor: { strange: [...strange, name], proven }, notice: `could not read the page of ${name}.` };
      }
      throw new UnexpectedReply(new URL(hub.url).host, 'the layout of profile pages has changed');
    }
    const marks = [...(page.marks ?? []), finish(name)];
    if (layout === 'unseen') return { ...page, marks, cursor: { strange, proven } };
    return { ...page, marks: [...marks, ...strange.map(finish)], cursor: { strange: [], proven: true } };
  };

const overview = z.object({ user: z.string(), details: optionalText });

async function readProfile(
  { url, token }: Hub,
  name: string,
  { service }: Tools,
): Promise<Page<never> & { layout: 'known' | 'strange' | 'unseen' }> {
  const request = { headers: bearer(token) };
  const path = segment(name);
  const members = [{ list: 'lists', key: `/api/organizations/${path}/members`, rank: 1 }];
  // Asked first, so that an organisation costs no page.
  const user = (await service.find(`${url}/api/users/${path}/overview`, request))?.json(overview);
  if (!user) return { layout: 'unseen', marks: members, pauseMs: 1_500 };

  const delayMs = await crawlDelayFor(service, `${url}/${path}`);
  const reply = delayMs === undefined ? undefined : await service.find(`${url}/${path}`, request);
  const page = reply && readProfilePage(reply.text);
  if (reply && !page) return { layout: 'strange' };
  if (page?.kind === 'organisation') return { layout: 'known', marks: members };

  const [, quota, seconds] = /"pages";q=([1-9]\d*);w=(\d+)/.exec(reply?.headers.get('ratelimit-policy') ?? '') ?? [];
  const profile = { url: `https://huggingface.co/${path}`, websites: [page?.homepage], bios: [user.details] };
  return {
    layout: page ? 'known' : 'unseen',
    profiles: 1,
    candidates: linksOf('huggingface', profile),
    marks: [{ list: 'lists', key: `/api/users/${path}/following`, rank: 2 }],
    notice:
      delayMs === undefined ? 'robots.txt forbids some profile pages, so their homepages are not read.' : undefined,
    pauseMs: Math.max(delayMs ?? 0, quota ? (Number(seconds) * 1000) / Number(quota) : 3_000),
  };
}
