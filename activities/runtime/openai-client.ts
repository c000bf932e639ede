import type { ClientOptions, OpenAI } from 'openai';

/** A client for any server that speaks OpenAI's API. The library is slow to load, and many workers never need it. */
export async function openAiClient({ apiKey, ...options }: ClientOptions): Promise<OpenAI> {
  const library = await import('openai');
  // It insists on a key, and would send this server the credentials in the OPENAI_* variables if these were left out.
  return new library.OpenAI({
    apiKey: apiKey ?? 'none',
    organization: null,
    project: null,
    logLevel: 'off',
    ...options,
  });
}
