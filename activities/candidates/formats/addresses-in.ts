import { extractLinks } from '../extract-links.ts';
import { MARKDOWN_LINK } from '../plain-text.ts';
import { isAddress } from './entry.ts';

const HTML_LINK = /<a\s[^<>]{0,2000}?href\s*=\s*["']?(?<href>[^"'\s>]*)[^<>]*>(?:[^<]*<\/a>)?|<(?:img|source)\s[^<>]*>/;
const TYPED_URL = /(?<typed>\bhttps?:\/\/[^\s<>"`|“”,;，；、/]+(?:\/(?:(?![,;，；、]https?:\/\/)[^\s<>"`|“”])*)?)/;
const LINK = new RegExp([MARKDOWN_LINK, HTML_LINK, TYPED_URL].map(({ source }) => source).join('|'), 'gi');

/** The targets of the Markdown links, HTML links and typed URLs in a line, without images or links within the page. */
export function linksIn(text: string): string[] {
  const links: string[] = [];
  for (const { groups = {} } of text.matchAll(LINK)) {
    if (groups.typed) links.push(withoutPunctuation(groups.typed));
    const target = groups.image ? undefined : (groups.target ?? groups.href);
    if (target && /^(?:https?:|www\.|\/\/)/i.test(target)) links.push(unescaped(target));
    else if (target && !/\.md(?:#|$)/i.test(target) && isAddress(target)) links.push(target);
  }
  return links;
}

/** The addresses in a line or cell that also holds other words. */
export function addressesIn(text: string): string[] {
  const links = linksIn(text);
  if (links.length > 0 || text.includes('](')) return links;
  const words = text.split(/[\s,;]+/).filter(Boolean);
  const [first = ''] = words;
  if (words.every(isAddress)) return words;
  return isAddress(first) ? [first] : extractLinks(text);
}

function unescaped(target: string): string {
  return target.replace(/&(?:amp|#38);/g, '&').replace(/\\(?=[()_~*&#])/g, '');
}

function withoutPunctuation(url: string): string {
  const trimmed = url.replace(/[.,;:!?*'’\]}]{1,20}$/, '');
  const isUnbalanced = trimmed.endsWith(')') && !trimmed.includes('(');
  return isUnbalanced ? trimmed.replace(/[.,;:!?*)]{1,20}$/, '') : trimmed;
}
