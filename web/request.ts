import type { ErrorBody, ErrorCode } from '../api/types.ts';

/** Its message is a sentence for the reader. */
export class ApiError extends Error {
  readonly code: ErrorCode | 'no-connection';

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

/** Resolves to the JSON of the reply. Every failure is an `ApiError`. */
export async function request<T>(url: string, init: RequestInit): Promise<T> {
  let response: Response;
  let reply: unknown;
  try {
    response = await fetch(url, init);
    reply = response.status === 204 ? undefined : await response.json();
  } catch {
    throw new ApiError('no-connection', 'homescroll cannot be reached just now.');
  }
  if (response.ok) return reply as T;
  const { error } = reply as Partial<ErrorBody>;
  throw new ApiError(error?.code ?? 'internal', error?.message ?? `The server answered with ${response.status}.`);
}
