import { FOLLOWS, pageOfFollows, type SiteOf, selected, startFake, WITHIN_TWO_STEPS } from './server.ts';

const NAMES = Object.keys(FOLLOWS);
// Too large for a JavaScript number.
const idOf = (name: string) => `190000000000000000${NAMES.indexOf(name)}`;
const nameOf = (id: string) => NAMES[Number(id.at(-1))];
const COMMON = { HOMESCROLL_X_ENABLED: 'true', HOMESCROLL_X_FROM: '@ann' };

function bioOf(site: SiteOf, name: string) {
  const urls = [{ url: 'https://t.co/aaaaaaaaaa', expanded_url: site(name), display_url: 'cut.example/sh…' }];
  const entities =
    name === 'bo' ? { description: { urls } } : { url: { urls }, description: { urls: [{ expanded_url: null }] } };
  return { description: 'Maps at https://t.co/aaaaaaaaaa', entities };
}

export async function fakeX(site: SiteOf) {
  const token = 'x-secret';
  const bill = { users: 0 };
  const errors = [{ title: 'Not Found Error', type: 'https://api.x.com/2/problems/resource-not-found' }];
  const fake = await startFake(({ path, query, headers }) => {
    if (headers.authorization !== `Bearer ${token}`) return { status: 401, body: { title: 'Unauthorized' } };
    const user = (name: string) => {
      bill.users++;
      const optional = { protected: name === 'shy', ...bioOf(site, name) };
      return { id: idOf(name), username: name, ...selected(query.get('user.fields') ?? '', optional) };
    };
    const [, , id, , name] = path.split('/');
    if (id === 'by') return { body: FOLLOWS[name] ? { data: user(name) } : { errors } };
    const size = Number(query.get('max_results'));
    const isValid = size >= 1 && size <= 1_000 && (query.get('pagination_token')?.length ?? 16) >= 16;
    if (!isValid) return { status: 400, body: { title: 'Invalid Request' } };
    const { names, next } = pageOfFollows(nameOf(id), query.get('pagination_token'), size);
    const data = names.filter((it) => FOLLOWS[it]).map(user);
    const meta = { result_count: data.length, next_token: next };
    return {
      body: { data: data.length > 0 ? data : undefined, meta, errors: names.includes('ghost') ? errors : undefined },
    };
  });
  const env = { ...COMMON, HOMESCROLL_X_URL: fake.url, HOMESCROLL_X_TOKEN: token, HOMESCROLL_X_BUDGET: '100' };
  return Object.assign(fake, { env, bill, people: WITHIN_TWO_STEPS });
}

export async function fakeXWeb(site: SiteOf) {
  const user = (name: string) => {
    if (!FOLLOWS[name]) return { __typename: 'UserUnavailable' };
    const common = { __typename: 'User', rest_id: idOf(name) };
    if (name === 'cy') return { ...common, legacy: { screen_name: name, ...bioOf(site, name) } };
    return {
      ...common,
      core: { screen_name: name },
      privacy: { protected: name === 'shy' },
      profile_bio: bioOf(site, name),
    };
  };
  const fake = await startFake(({ path, query, headers }) => {
    const isSignedIn =
      headers.cookie === 'auth_token=auth-secret; ct0=ct0-secret' &&
      headers['x-csrf-token'] === 'ct0-secret' &&
      headers.authorization === 'Bearer web-secret';
    if (!isSignedIn) return { body: { errors: [{ code: 32, message: 'Could not authenticate you' }] } };
    const { screen_name: name, userId, cursor } = JSON.parse(query.get('variables') ?? '');
    if (path === '/q1/UserByScreenName')
      return { body: { data: FOLLOWS[name] ? { user: { result: user(name) } } : {} } };
    if (path !== '/q2/Following') return { status: 404, body: '' };
    const entries = [
      ...pageOfFollows(nameOf(userId), cursor).names.map((it) => ({
        entryId: `user-${it}`,
        content: { itemContent: { user_results: { result: user(it) } } },
      })),
      // There is a cursor even at the end.
      { entryId: 'cursor-bottom-1', content: { cursorType: 'Bottom', value: String(Number(cursor ?? 0) + 2) } },
    ];
    const instructions = [{ type: 'TimelineClearCache' }, { type: 'TimelineAddEntries', entries }];
    const result = { __typename: 'User', timeline: { timeline: { instructions } } };
    const isPartial = entries.some(({ entryId }) => entryId === 'user-ghost');
    return {
      body: { data: { user: { result } }, errors: isPartial ? [{ code: 63, message: 'Suspended' }] : undefined },
    };
  });
  const env = {
    ...COMMON,
    HOMESCROLL_X_WEB_URL: fake.url,
    HOMESCROLL_X_AUTH_COOKIE: 'auth-secret',
    HOMESCROLL_X_CT0_COOKIE: 'ct0-secret',
    HOMESCROLL_X_WEB_TOKEN: 'web-secret',
    HOMESCROLL_X_USER_QUERY: 'q1',
    HOMESCROLL_X_FOLLOWING_QUERY: 'q2',
  };
  return Object.assign(fake, { env, people: WITHIN_TWO_STEPS });
}
