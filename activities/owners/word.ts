// What an owner has said to this crawler by name, in a place that only the owner can write to. A rule for all robots
// is obeyed too, but it may be a slip or a host's default, so it neither deletes a site for good nor undoes that.
import { randomUUID } from 'node:crypto';
import { Parser } from 'htmlparser2';
import { decodeHtml } from '../convert/charset.ts';
import { decompress } from '../convert/decompress.ts';
import { consultRobots, ROBOTS_TOKEN, type RobotsFile, ruleLines } from '../fetch/robots-rules.ts';

/** `leave-folder` speaks for everything beneath the address too. */
export type Word = 'leave' | 'leave-folder' | 'welcome';

const HEAD_BYTES = 512 * 1024;
const HEAD_ELEMENTS = /^(?:html|head|meta|link|base|title|style|script|noscript|template)$/;

export function wordInRobots({ file, url }: { file: RobotsFile; url: string }): Word | undefined {
  const rules = rulesByName(ruleLines(file));
  if (rules.length === 0) return undefined;
  const allows = (address: string): boolean => consultRobots({ file, url: address }).allowed;
  // On a shared host, a group that is there for one neighbour's folder says nothing of the others.
  if (allows(url)) return isAllowedByName(rules, url) ? 'welcome' : undefined;

  const { origin, pathname, search } = new URL(url);
  const beneath = `${origin}${pathname.replace(/\/(index\.(html?|php))?$/, '')}/${randomUUID()}`;
  const hasExceptions = rules.some((rule) => /^\s*allow\s*:\s*[^\s#]/i.test(rule));
  return search || hasExceptions || allows(beneath) ? 'leave' : 'leave-folder';
}

/** Reads only the head, as the body may hold what visitors wrote. */
export function wordInPage({ body, contentEncoding }: RobotsFile): Word | undefined {
  const bytes = decompress(body, contentEncoding)?.subarray(0, HEAD_BYTES);
  const directives: string[] = [];
  const parser = new Parser({
    onopentag(tag, { name = '', content = '' }) {
      if (!HEAD_ELEMENTS.test(tag)) parser.pause();
      else if (tag === 'meta' && name.trim().toLowerCase() === ROBOTS_TOKEN) {
        directives.push(...content.toLowerCase().split(/[\s,]+/));
      }
    },
  });
  // A tracking pixel in a <noscript> does not end the head for a browser that runs scripts.
  if (bytes) parser.write(decodeHtml(bytes, { xml: false }).replace(/<noscript\b.*?(?:<\/noscript>|$)/gis, ''));
  if (directives.includes('noindex') || directives.includes('none')) return 'leave';
  return directives.includes('index') ? 'welcome' : undefined;
}

/** The Allow and Disallow lines of the groups that name us. */
function rulesByName(lines: string[]): string[] {
  let isOurs = false;
  let wasAgent = false;
  return lines.filter((line) => {
    const agent = /^\s*user-agent\s*:\s*([^\s/#]*)/i.exec(line)?.[1]?.toLowerCase();
    if (agent !== undefined) isOurs = (wasAgent && isOurs) || agent === ROBOTS_TOKEN;
    wasAgent = agent !== undefined;
    return isOurs && /^\s*(dis)?allow/i.test(line);
  });
}

/** Whether the URL would be allowed even if all that the rules do not mention were forbidden. */
function isAllowedByName(rules: string[], url: string): boolean {
  const body = Buffer.from(['User-agent: *', 'Disallow: /', ...rules].join('\n'));
  return consultRobots({ file: { body }, url }).allowed;
}
