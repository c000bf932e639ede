import type * as Api from '../api/types.ts';

const DEADLINE_MS = 15_000;

/** Its message is a sentence for the reader. */
export class ApiError extends Error {
  readonly code: Api.ErrorCode | 'no-connection';

  constructor(code: ApiError['code'], message: string) {
    super(message);
    this.code = code;
  }
}

export const messageOf = (error: unknown): string =>
  error instanceof ApiError ? error.message : 'Something went wrong. Try again.';

/** Asking again would not help. */
export const isGone = (error: unknown): boolean =>
  error instanceof ApiError && (error.code === 'not-found' || error.code === 'invalid-input');

async function call<T>(method: string, path: string, body?: object): Promise<T> {
  let response: Response;
  let reply: unknown;
  try {
    response = await fetch(`/api/${path}`, {
      method,
      signal: AbortSignal.timeout(DEADLINE_MS),
      // So that a vote still counts when the tab is closed straight after it.
      keepalive: method !== 'GET',
      ...(body && { headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) }),
    });
    reply = response.status === 204 ? undefined : await response.json();
  } catch {
    throw new ApiError('no-connection', 'homescroll cannot be reached just now.');
  }
  if (response.ok) return reply as T;
  const { error } = reply as Partial<Api.ErrorBody>;
  throw new ApiError(error?.code ?? 'internal', error?.message ?? `The server answered with ${response.status}.`);
}

function get<T>(path: string, query: object = {}): Promise<T> {
  const given = Object.entries(query).flatMap(([name, value]) => (value && `${value}` ? [[name, `${value}`]] : []));
  return call('GET', given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path);
}

export const api = {
  features: (): Promise<Api.Features> => get('features'),
  facets: (): Promise<Api.Facets> => get('facets'),
  random: (query: Api.RandomQuery): Promise<Api.RandomPage> => get('random', query),
  site: (id: string): Promise<Api.Site> => get(`sites/${id}`),
  similar: (id: number, query: Api.SimilarQuery): Promise<Api.SimilarPage> => get(`sites/${id}/similar`, query),
  search: (query: Api.SearchQuery): Promise<Api.SearchPage> => get('search', query),
  leaderboard: (query: Api.LeaderboardQuery): Promise<Api.SitePage> => get('leaderboard', query),
  saves: (query: Api.PageQuery): Promise<Api.SitePage> => get('saves', query),
  submissions: (): Promise<Api.SubmissionList> => get('submissions'),
  view: (request: Api.ViewRequest): Promise<void> => call('POST', 'views', request),
  forgetViews: (): Promise<void> => call('DELETE', 'views'),
  vote: (request: Api.VoteRequest): Promise<Api.VoteResult> => call('POST', 'votes', request),
  save: (id: number, isSaved: boolean): Promise<void> => call(isSaved ? 'PUT' : 'DELETE', `saves/${id}`),
  report: (request: Api.ReportRequest): Promise<void> => call('POST', 'reports', request),
  recheck: (id: number): Promise<void> => call('POST', `sites/${id}/recheck`),
  submit: (request: Api.SubmitRequest): Promise<Api.Submission> => call('POST', 'submissions', request),
};
