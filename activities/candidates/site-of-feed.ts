import { getDomain } from 'tldts';
import { type Normalized, normalizeUrl } from './normalize-url.ts';

/** Spares the great majority of addresses from being parsed a second time. */
const MAY_BE_FEED = /feed|rss|atom|xml|\.rdf|\.json|syndication|backend/i;

/** These serve other people's feeds under names that do not reveal the site. */
const FEED_SERVICE = /(?:^|\.)(?:feedburner\.com|feedproxy\.google\.com|feedpress\.me|feed\.press|feedblitz\.com)$/;
/** Here "atom" or "rss" in a path is the name of an account or a repository. */
const PROFILE_HOST = /^(?:www\.)?(?:github|gitlab|twitter|x|instagram|facebook|linkedin|soundcloud)\.com$/;

const PLATFORM_FEEDS: [feed: RegExp, site: string][] = [
  [/^(https?:\/\/(?:medium\.com|dev\.to))\/feed\/([^?]+).*/, '$1/$2'],
  [/^(https?:\/\/(?:www\.)?youtube\.com)\/feeds\/videos\.xml\?channel_id=([\w-]+).*/, '$1/channel/$2'],
  [/^(https?:\/\/[^/]+\/@[^/?]+|https:\/\/github\.com\/[^/?]+)\.(?:rss|atom)$/, '$1'],
  [/^(https?:\/\/[^/]+\.(?:dreamwidth\.org|livejournal\.com))\/data\/(?:rss|atom)\b.*/, '$1/'],
];

const FEED_QUERY =
  /[?&](?:(?:feed|format|output|alt|action|type)=(?:(?:comments-)?rss[\d.]*|atom|rdf|feed)|feed|rss|atom|page=backend|\/feeds\/[^&]*)(?:&|$)/i;

/** Each is removed from the end of a path. What remains is the folder of the site. */
const FEED_ENDINGS = [
  // /feeds/posts/default, /feed/by_tag/emacs.xml, /rss/all/
  /\/(?:feeds?|rss|atom)\/(?:[^/]+\/){0,3}[^/]*\.(?:xml|rss2?|atom|json)\/?$/i,
  /\/(?:feeds?|rss|atom)\/(?:posts\/(?:default|summary)|category|tags?)(?:\/.*)?$/i,
  /\/(?:feeds?|rss|atom)(?:\/(?:all|everything|main|latest|default|blog|posts|entries|articles|journal|notes|links|xml|json|rss2?|atom|feed|en|index\.html))+\/?$/i,
  // /index.xml, /blog.atom, /rss.php, /feed.json
  /\/[^/]*\.(?:xml|rss2?|atom|rdf)\/?$/i,
  /\/(?:(?:\w+[_-])?(?:feed|rss|atom|rssfeed)(?:\.xml)?\.(?:php|cgi|aspx?|cfm|pl|py|json|txt)|index\.json|syndication\.axd)$/i,
  // /feed/, /rss; but /people/rss is a person and /tags/atom a topic
  /\/(?:feeds?|posts_feed|rss[_-]?feed)\/?$/i,
  /(?<!\/(?:people|person|staff|faculty|users?|homes?|members?|profiles?|authors?|tags?|category|topics?|wiki|projects?))\/(?:rss(?:2|_?2\.?0)?|atom)\/?$/i,
];
/** Folders that hold a feed and are not a homepage. */
const NOT_A_HOME = /\/(?:(?:api|assets|static|xml|comments)|(?:tags?|category|categories)\/[^/]+)\/$/i;

/** The site that a normalised feed address stands for. Any other address is returned as it is. */
export function siteOfFeed(address: string): Normalized {
  if (!MAY_BE_FEED.test(address)) return { url: address };
  const platform = PLATFORM_FEEDS.find(([feed]) => feed.test(address));
  if (platform) return { url: address.replace(...platform) };

  const url = new URL(address);
  if (PROFILE_HOST.test(url.hostname)) return { url: address };
  if (FEED_SERVICE.test(url.hostname)) return { problem: `a feed at ${url.hostname} does not name its site` };

  const folder = folderOfFeed(url);
  const converted = pageOfConverter(url, folder !== undefined);
  if (converted) return siteOfFeed(converted);
  const owner = ownerOfFeedHost(url);
  if (owner) return { url: `${url.protocol}//${owner}/` };
  return folder === undefined ? { url: address } : siteOfFeed(url.origin + folder);
}

function folderOfFeed({ pathname, search }: URL): string | undefined {
  const ending = FEED_ENDINGS.find((pattern) => pattern.test(pathname));
  if (ending) return pathname.replace(ending, '/').replace(/\/+/g, '/').replace(NOT_A_HOME, '/');
  return FEED_QUERY.test(search) ? pathname.replace(/\/(?:index|spip)(?:\.php)?$/, '/') : undefined;
}

/** Some feeds are made from a page by a service: /atom?url=PAGE. */
function pageOfConverter(url: URL, isFeed: boolean): string | undefined {
  if (!isFeed && !/-to-(?:atom|rss)/.test(url.pathname)) return undefined;
  const page = normalizeUrl(url.searchParams.get('url') ?? '');
  return 'url' in page ? page.url : undefined;
}

/** feeds.example.com/main belongs to example.com, but feeds.github.io is somebody's own site. */
function ownerOfFeedHost({ hostname, pathname }: URL): string | undefined {
  const owner = /^(?:feeds\d?|rss)\.(.+)/.exec(hostname)?.[1];
  return pathname !== '/' && owner === getDomain(hostname, { allowPrivateDomains: true }) ? owner : undefined;
}
