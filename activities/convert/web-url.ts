const MAX_URL_LENGTH = 2000;

/** The http(s) address that a reference leads to, without its fragment. */
export function webUrl(reference: string, base: string): URL | undefined {
  const url = reference.length <= MAX_URL_LENGTH ? URL.parse(reference, base) : null;
  if (url?.protocol !== 'https:' && url?.protocol !== 'http:') return undefined;
  if (url.href.includes('#')) url.hash = '';
  return url.href.length <= MAX_URL_LENGTH ? url : undefined;
}

export const bareHost = (url: URL): string => url.hostname.replace(/^www\./, '');
