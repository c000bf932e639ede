// The services whose follows are walked, other than X.
import { FOLLOWS, pageOfFollows, type SiteOf, selected, startFake, WITHIN_TWO_STEPS } from './server.ts';

export async function fakeGithub(site: SiteOf) {
  const token = 'github-secret';
  const profile = (login: string) =>
    login === 'bo'
      ? { login, websiteUrl: null, bio: `Maps. ${site(login)}` }
      : { login, websiteUrl: site(login), bio: null };
  const accounts = ['ann', 'org', 'bo', 'ghost', 'cy'];
  const fake = await startFake(({ path, query, headers, body }) => {
    if (headers.authorization !== `Bearer ${token}`) return { status: 401, body: { message: 'Bad credentials' } };
    if (path === '/users') {
      const all = accounts.map((login, n) => ({
        login,
        id: n + 1,
        node_id: `U_${login}`,
        type: login === 'org' ? 'Organization' : 'User',
      }));
      return { body: all.filter(({ id }) => id > Number(query.get('since'))).slice(0, 2) };
    }
    const { query: text, variables } = JSON.parse(body);
    const user = (login: string) => (FOLLOWS[login] && login !== 'shy' ? selected(text, profile(login)) : null);
    const missing = (...path: unknown[]) => ({ type: 'NOT_FOUND', message: 'Could not resolve', path });
    if (variables.ids) {
      const nodes = variables.ids.map((id: string) => user(id.slice(2)));
      return {
        body: { data: { nodes }, errors: nodes.includes(null) ? [missing('nodes', nodes.indexOf(null))] : undefined },
      };
    }
    if (!user(variables.login)) return { body: { data: { user: null }, errors: [missing('user')] } };
    if (!text.includes('following')) return { body: { data: { user: user(variables.login) } } };
    const { names, next } = pageOfFollows(variables.login, variables.after);
    const following = { pageInfo: { hasNextPage: Boolean(next), endCursor: next ?? 'end' }, nodes: names.map(user) };
    return { body: { data: { user: { following } } } };
  });
  const env = { HOMESCROLL_GITHUB_URL: fake.url, HOMESCROLL_GITHUB_TOKEN: token, HOMESCROLL_GITHUB_FROM: 'ann' };
  return Object.assign(fake, { env, accounts, people: WITHIN_TWO_STEPS });
}

export async function fakeBluesky(site: SiteOf) {
  const nameOf = (actor: string) => actor.replace(/^did:plc:|\.bsky\.social$/g, '');
  const view = (name: string) => ({
    did: `did:plc:${name}`,
    handle: `${name}.bsky.social`,
    description: name === 'bo' ? `Maps.\n${site(name)}` : undefined,
    labels: name === 'shy' ? [{ val: '!no-unauthenticated' }] : [],
  });
  const fake = await startFake(({ path, query }) => {
    const invalid = (message: string) => ({ status: 400, body: { error: 'InvalidRequest', message } });
    if (path === '/app.bsky.actor.getProfiles') {
      const names = query.getAll('actors').map(nameOf);
      if (names.length > 25) return invalid('Too many actors');
      const known = names.filter((name) => FOLLOWS[name]);
      return {
        body: { profiles: known.map((name) => ({ ...view(name), website: name === 'bo' ? undefined : site(name) })) },
      };
    }
    const name = nameOf(query.get('actor') ?? '');
    if (!FOLLOWS[name] || name === 'cy') return invalid(`Actor not found: ${name}`);
    // One a page, so that the removed account leaves an empty page with a cursor.
    const { names, next } = pageOfFollows(name, query.get('cursor'), 1);
    return { body: { subject: view(name), follows: names.filter((it) => FOLLOWS[it]).map(view), cursor: next } };
  });
  const env = { HOMESCROLL_BLUESKY_URL: fake.url, HOMESCROLL_BLUESKY_FROM: '@ann.bsky.social' };
  return Object.assign(fake, { env, people: WITHIN_TWO_STEPS });
}

export async function fakeSoundcloud(site: SiteOf) {
  const [id, secret] = ['soundcloud-id', 'soundcloud-secret'];
  const tokens = { issued: 0, access: '', refresh: '' };
  const user = (name: string) => ({
    urn: `soundcloud:users:${name}`,
    username: name.toUpperCase(),
    permalink: name,
    website: name === 'ann' ? site(name) : null,
    description: name === 'bo' ? `Tapes [2019]; ${site(name)}` : null,
  });
  const error = (code: number) => ({ status: code, body: { code, message: 'No', link: 'https://docs.example/' } });

  const fake = await startFake(({ path, query, headers, body }, url) => {
    if (path === '/auth/oauth/token') {
      const form = Object.fromEntries(new URLSearchParams(body));
      const isValid =
        form.grant_type === 'refresh_token'
          ? form.refresh_token === tokens.refresh && form.client_id === id && form.client_secret === secret
          : headers.authorization === `Basic ${btoa(`${id}:${secret}`)}`;
      if (!isValid) return error(401);
      tokens.issued++;
      Object.assign(tokens, { access: `access-secret-${tokens.issued}`, refresh: `refresh-secret-${tokens.issued}` });
      return { body: { access_token: tokens.access, refresh_token: tokens.refresh, expires_in: 3599 } };
    }
    if (headers.authorization !== `OAuth ${tokens.access}`) return error(401);
    if (path === '/users') return { body: { collection: [], next_href: null } };
    const [, , urn = '', list] = path.split('/');
    const name = (path === '/resolve' ? query.get('url')?.split('/') : urn.split(':'))?.at(-1) ?? '';
    if (!FOLLOWS[name]) return error(404);
    if (path === '/resolve') return { status: 302, headers: { location: `${url}/users/soundcloud:users:${name}` } };
    if (!list) return { body: user(name) };
    if (name === 'shy') return error(403);
    if (list === 'web-profiles') {
      const wrapped = `https://gate.sc?url=${encodeURIComponent(site(name))}&token=abc`;
      // Ann's website is among her links too.
      return { body: name === 'bo' ? [] : [{ url: wrapped }, { url: 'https://gate.sc/?token=abc' }] };
    }
    const { names, next } = pageOfFollows(name, query.get('cursor'));
    const collection = names.map((it) => (FOLLOWS[it] ? user(it) : null));
    return { body: { collection, next_href: next ? `${url}${path}?client_id=${id}&cursor=${next}` : null } };
  });
  const env = {
    HOMESCROLL_SOUNDCLOUD_ENABLED: 'true',
    HOMESCROLL_SOUNDCLOUD_URL: fake.url,
    HOMESCROLL_SOUNDCLOUD_AUTH_URL: `${fake.url}/auth`,
    HOMESCROLL_SOUNDCLOUD_CLIENT_ID: id,
    HOMESCROLL_SOUNDCLOUD_CLIENT_SECRET: secret,
    HOMESCROLL_SOUNDCLOUD_FROM: 'https://soundcloud.com/ann',
  };
  return Object.assign(fake, { env, tokens, people: WITHIN_TWO_STEPS });
}
