// The services whose users are listed or counted through.
import { range, type SiteOf, selected, startFake } from './server.ts';

export async function fakeArena(site: SiteOf, api: 'rest' | 'graphql' = 'rest') {
  const token = 'arena-secret';
  const users: Record<string, string> = { 1: 'ann', 2: 'shy', 4: 'nobio', 14: 'bo', 26: 'cy' };
  const failing = new Set<string>();
  const bioOf = (name: string) => (name === 'nobio' ? null : `Maps. [My site](${site(name)})`);

  const fake = await startFake(({ path, headers, body }) => {
    const error = (code: number) => ({ status: code, body: { error: 'No', code, details: { message: 'No' } } });
    if (path !== '/graphql') {
      if (headers.authorization && headers.authorization !== `Bearer ${token}`) return error(401);
      const slug = users[path.replace('/v3/users/', '')];
      if (!slug || slug === 'shy') return error(slug ? 403 : 404);
      const limit = { 'x-ratelimit-limit': headers.authorization ? '120' : '30' };
      return {
        headers: limit,
        body: { type: 'User', slug, bio: bioOf(slug) && { markdown: bioOf(slug), plain: 'Maps. My site' } },
      };
    }
    if (headers['x-app-token'] !== token)
      return { body: { errors: [{ message: 'No', extensions: { code: 'UNAUTHORIZED' } }] } };
    const { query, variables } = JSON.parse(body);
    const data: Record<string, unknown> = {};
    const errors = [];
    for (const [, alias, variable] of query.matchAll(/(\w+): user\(id: \$(\w+)\)/g)) {
      const slug = users[variables[variable]];
      const code = failing.has(slug) ? 'INTERNAL_SERVER_ERROR' : !slug && 'NOT_FOUND';
      data[alias] = code ? null : selected(query, { slug, bio: bioOf(slug), is_indexable: slug !== 'shy' });
      if (code) errors.push({ message: 'No', path: [alias], extensions: { code } });
    }
    return { body: { data, errors } };
  });
  const env = {
    HOMESCROLL_ARENA_ENABLED: 'true',
    HOMESCROLL_ARENA_URL: fake.url,
    HOMESCROLL_ARENA_GAP: '12',
    [api === 'rest' ? 'HOMESCROLL_ARENA_TOKEN' : 'HOMESCROLL_ARENA_APP_TOKEN']: token,
  };
  return Object.assign(fake, { env, users, failing, people: ['ann', 'bo', 'cy'] });
}

export async function fakeLesswrong(site: SiteOf) {
  // In order of karma. `buried` and `poster` are past the reach of both orderings.
  const named: Record<number, string> = {
    0: 'ann',
    1: 'shy',
    2: 'banned',
    2600: 'bo',
    7010: 'buried',
    7011: 'poster',
    14099: 'newest',
  };
  const users = range(14_100).map((n) => ({
    _id: `id${n}`,
    slug: named[n] ?? `quiet${n}`,
    website: named[n] === 'bo' ? site('bo') : null,
    htmlBio: named[n] && named[n] !== 'bo' ? `<p>I write at <a href="${site(named[n])}">my blog</a>.</p>` : '',
    noindex: named[n] === 'shy',
    banned: { banned: '2999-01-01T00:00:00.000Z', ann: '2001-01-01T00:00:00.000Z' }[named[n]] ?? null,
  }));
  const writing = (second: number, id?: string) => ({
    postedAt: new Date(second * 1000).toISOString(),
    user: id ? { _id: id } : null,
  });
  const writings = {
    comments: range(700).map((n) => writing(9_000 - Math.floor(n / 3), { 0: 'id0', 1: 'deleted', 500: 'id7010' }[n])),
    // The first is pinned.
    posts: [writing(1, 'id0'), ...range(600).map((n) => writing(9_000 - n, n === 599 ? 'id7011' : undefined))],
  };

  const fake = await startFake(({ body }) => {
    const { query, variables } = JSON.parse(body);
    const [, field, selector] = /(\w+)\(selector: \{ (\w+)/.exec(query) ?? [];
    const answer = (rows: object[]) => ({
      body: { data: { [field]: { results: rows.map((it) => selected(query, it)) } } },
    });
    if (field === 'comments' || field === 'posts') {
      return answer(
        writings[field].filter(({ postedAt }) => !variables.before || postedAt < variables.before).slice(0, 500),
      );
    }
    if (selector === 'usersByUserIds') return answer(users.filter(({ _id }) => variables.userIds.includes(_id)));
    const { offset, limit } = variables;
    if (offset > 2_000)
      return {
        body: { errors: [{ message: 'Exceeded maximum value for skip', path: ['users'] }], data: { users: null } },
      };
    const page = (selector === 'default' ? users.toReversed() : users).slice(offset, offset + Math.min(limit, 5_000));
    // Most are deleted, and removed after the limit is applied.
    return answer(page.filter(({ slug }) => !slug.startsWith('quiet') || slug.endsWith('000')));
  });
  const env = { HOMESCROLL_LESSWRONG_URL: `${fake.url}/graphql` };
  return Object.assign(fake, { env, writings, writing, users, people: ['ann', 'bo', 'buried', 'poster', 'newest'] });
}

export async function fakeHuggingface(site: SiteOf) {
  const token = 'huggingface-secret';
  const lists: Record<string, unknown[]> = {
    '/api/models': [{ id: 'bo/a' }, { id: 'gpt2' }, { id: 'lab/b' }, { id: 'ann/c', likes: 90 }, { id: 'ghost/d' }],
    '/api/spaces': [],
    '/api/datasets': [{ id: 'nobio/e' }],
    '/api/organizations/lab/members': [{ user: 'ann' }, { user: 'bo' }, { user: 'cy' }],
    '/api/users/cy/following': [{ user: 'dee' }],
  };
  const fake = await startFake(({ path, query, headers }, url) => {
    if (path === '/robots.txt') return { body: 'User-agent: *\nAllow: /' };
    if (headers.authorization && headers.authorization !== `Bearer ${token}`)
      return { status: 401, body: { error: 'Invalid credentials' } };
    if (lists[path]) {
      const end = Number(query.get('cursor')) + 2;
      const link = end < lists[path].length ? { link: `<${url}${path}?cursor=${end}>; rel="next"` } : undefined;
      return { headers: link, body: lists[path].slice(end - 2, end) };
    }
    const [, name] = /^\/api\/users\/(\w+)\/overview$/.exec(path) ?? [];
    if (name && name !== 'lab' && name !== 'ghost')
      return { body: { user: name, details: name === 'bo' ? `Maps. ${site(name)}` : undefined } };
    if (path.startsWith('/api/')) return { status: 404, body: { error: 'Not found' } };
    const user = path.slice(1);
    const props = JSON.stringify({
      u: { user, signup: ['bo', 'nobio'].includes(user) ? {} : { homepage: site(user) } },
    });
    return {
      headers: { 'ratelimit-policy': '"fixed window";"pages";q=200;w=300', ratelimit: '"pages";r=99;t=137' },
      body: `<div data-props="{}"></div><div data-target="UserProfile" data-props="${props.replaceAll('"', '&quot;')}"></div>`,
    };
  });
  const env = { HOMESCROLL_HUGGINGFACE_URL: fake.url, HOMESCROLL_HUGGINGFACE_TOKEN: token };
  return Object.assign(fake, { env, people: ['ann', 'bo', 'cy', 'dee'] });
}

export async function fakeMastodon(site: SiteOf) {
  const link = (name: string) =>
    `<a href="${site(name)}" rel="me"><span class="invisible">https://</span><span>cut.ex</span></a>`;
  const account = (name: string, more = {}) => ({
    id: `11${name}`,
    url: `https://social.example/@${name}`,
    bot: false,
    note: `<p><a class="u-url mention" href="https://social.example/@pal">@pal</a> ${name === 'bo' ? link(name) : ''}</p>`,
    fields: name === 'bo' || name.startsWith('quiet') ? [] : [{ name: 'Site', value: link(name), verified_at: null }],
    ...more,
  });
  const accounts = [
    account('ann'),
    ...['bot', 'noindex', 'suspended', 'limited'].map((flag) => account(flag, { [flag]: true })),
    account('moved', { moved: { id: '5' } }),
    ...range(90).map((n) => account(`quiet${n}`)),
    account('bo'),
    ...range(90, 90).map((n) => account(`quiet${n}`)),
    account('cy'),
  ];
  const fake = await startFake(({ path, query }) => {
    if (path !== '/api/v1/directory') return { status: 404, body: { error: 'Not found' } };
    const offset = Number(query.get('offset'));
    // By default the order changes as people post, and other servers' accounts are mixed in.
    const ordered = query.get('order') === 'new' || offset === 0 ? accounts : accounts.toReversed();
    const all = query.get('local') === 'true' ? ordered : [account('remote'), ...ordered];
    return { body: all.slice(offset, offset + Math.min(Number(query.get('limit') ?? 40), 80)) };
  });
  const env = { HOMESCROLL_MASTODON_FROM: fake.url, HOMESCROLL_ALLOW_NETS: '127.0.0.0/8' };
  return Object.assign(fake, { env, accounts, account, people: ['ann', 'bo', 'cy'] });
}
