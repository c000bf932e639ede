import robotsParser from 'robots-parser';
import { decompress } from '../convert/decompress.ts';

export interface RobotsFile {
  body: Uint8Array;
  contentEncoding?: string;
}

export interface RobotsAdvice {
  kind: 'advice';
  allowed: boolean;
  crawlDelayMs: number;
}

export const ROBOTS_TOKEN = 'homescroll';

// A file may say anything, "Infinity" included.
const LONGEST_DELAY_SECONDS = 86_400;

// The package is CommonJS, and its types describe it as a module.
const parseRobots = robotsParser as unknown as typeof robotsParser.default;

export function consultRobots({ file, url }: { file: RobotsFile; url: string }): RobotsAdvice {
  const lines = ruleLines(file);
  // A last group with no rules allows everything, but robots-parser forgets it.
  lines.push('disallow:');
  const robots = parseRobots(new URL('/robots.txt', url).href, decodeUnreserved(lines.join('\n')));
  return {
    kind: 'advice',
    allowed: !robots.isDisallowed(decodeUnreserved(url), ROBOTS_TOKEN),
    crawlDelayMs: Math.min(Math.max(robots.getCrawlDelay(ROBOTS_TOKEN) ?? 0, 0), LONGEST_DELAY_SECONDS) * 1000,
  };
}

/** RFC 9309: other records, such as Sitemap, must not split a group. robots-parser lets them. */
export function ruleLines({ body, contentEncoding }: RobotsFile): string[] {
  return (
    decode(decompress(body, contentEncoding) ?? body)
      .split(/[\r\n]+/)
      .filter((line) => /^\s*(user-agent|allow|disallow|crawl-delay)\s*:/i.test(line))
      // A name ends where its letters do, as in "homescroll (too eager)".
      .map((line) => line.replace(/^(\s*user-agent\s*:\s*[\w-]+).*/i, '$1'))
  );
}

/** An owner who saved the file from Notepad still means it. */
function decode(bytes: Uint8Array): string {
  const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8';
  return new TextDecoder(encoding).decode(bytes);
}

/** RFC 9309 compares `/%7Ename` and `/~name` as equal. */
function decodeUnreserved(text: string): string {
  return text.replace(/%[2-7][\da-f]/gi, (escaped) => {
    const character = decodeURIComponent(escaped);
    return /[\w.~-]/.test(character) ? character : escaped;
  });
}
