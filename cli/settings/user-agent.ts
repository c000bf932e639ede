import { ROBOTS_TOKEN } from '../../activities/fetch/robots-rules.ts';
import { version } from '../version.ts';
import { setting } from './read.ts';

export function readUserAgent(): string {
  const contact = readContact();
  return `Mozilla/5.0 (compatible; ${ROBOTS_TOKEN}/${version}${contact ? `; +${contact}` : ''})`;
}

/** How site owners can reach the operator. A public feed's own address serves if nothing else is given. */
export function readContact(): string | undefined {
  // It goes into a header, inside brackets.
  const fitsHeader = (text: string): string | undefined => (/^[ -'*-[\]-~]{1,200}$/.test(text) ? text : undefined);
  const name = process.env.HOMESCROLL_CONTACT?.trim() ? 'HOMESCROLL_CONTACT' : 'HOMESCROLL_PUBLIC_URL';
  return setting(name, 'an address of at most 200 ASCII characters, without brackets', (text) =>
    // The URL parser would silently join the two sides of a line break.
    /\p{Cc}/u.test(text) ? undefined : fitsHeader(URL.parse(text)?.href ?? text),
  );
}
