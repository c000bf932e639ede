// The API's replies. Each schema gives both a type and its part of /api/openapi.json.
// Every string from a site is plain text and must be shown as such. Every URL is http or https.
import { z } from 'zod';

export const vote = z.literal([1, 0, -1], 'must be 1, 0 or -1');
const message = z.string().describe('A sentence to show.');

const credit = z.object({ name: z.string(), licence: z.string() });
export type Credit = z.infer<typeof credit>;

const siteSource = z.object({
  source: z.string().describe('Such as `hn`, or the name of a list.'),
  url: z.string().nullable().describe('The profile that linked to the site, or the homepage of a published list.'),
  credit: credit.optional().describe('Only for a published list.'),
});
export type SiteSource = z.infer<typeof siteSource>;

export const site = z.object({
  id: z.int(),
  url: z.string(),
  title: z.string().describe('Empty for a site that was imported and not crawled: show its host.'),
  description: z.string(),
  language: z.string().nullable().describe('A primary language tag, such as `en`.'),
  kind: z.string().nullable().describe('A slug, such as `portfolio`, as are the topics.'),
  topics: z.array(z.string()),
  hosting: z.string().nullable().describe('Its hosting platform, if it has a known one.'),
  adult: z.boolean(),
  adHeavy: z.boolean(),
  quality: z.number().describe('From 0 to 1.'),
  foundAt: z.iso.datetime(),
  updatedAt: z.iso.datetime().nullable().describe('The date of the latest post in its feed.'),
  feedUrl: z.string().nullable().describe('Its RSS or Atom feed.'),
  embeddable: z.boolean().describe('Whether this feed may frame it; if not, show a link. Always true in /api/random.'),
  layoutWidth: z
    .int()
    .nullable()
    .describe('The width in CSS pixels that it needs on a phone: 0 if any will do, null if unknown.'),
  hasMedia: z.boolean().describe('Its page has an audio or video element.'),
  score: z.int().describe('Each network adds 1, 0 or -1, by the majority of its votes.'),
  views: z.int().describe('Each network counts once.'),
  sources: z.array(siteSource).describe('Where it was found, the first source first; at most 20.'),
  vote: vote.describe("This visitor's vote."),
  saved: z.boolean(),
});
export type Site = z.infer<typeof site>;

export const linkedSite = site.extend({
  reported: z.boolean().describe('This visitor has reported it, so lists leave it out.'),
});
export type LinkedSite = z.infer<typeof linkedSite>;

const likedSite = site.pick({ id: true, url: true, title: true });
const feedSite = site.extend({
  because: likedSite.optional().describe('Present when `forYou` chose it: the liked site that it resembles.'),
});
export type FeedSite = z.infer<typeof feedSite>;

const emptyReason = z.enum([
  'no-sites', // The index is empty, and nothing is being crawled.
  'none-showable', // There are sites, but each is hidden, below a threshold, adult or impossible to frame.
  'crawling', // There is no site to show yet, but a crawl is under way: ask again in a few seconds.
  'no-match', // There are sites, but none matches the filters.
  'all-seen', // Every matching site has been seen or is in `exclude`. DELETE /api/views starts over.
  'caught-up', // The same, but a crawl is under way and may bring more.
]);
export type EmptyReason = z.infer<typeof emptyReason>;

export const randomPage = z.object({
  sites: z.array(feedSite).describe('Never a site that the visitor has viewed, downvoted or reported.'),
  empty: emptyReason.optional().describe('Present exactly when `sites` is empty.'),
});
export type RandomPage = z.infer<typeof randomPage>;

export const voteResult = z.object({
  siteId: z.int(),
  score: z.int(),
  vote,
  overAllowance: z.literal(true).optional().describe('Kept, but not in `score`: the network has no votes left today.'),
});
export type VoteResult = z.infer<typeof voteResult>;

const onward = {
  nextCursor: z.string().nullable().describe('The `cursor` of the next page, or null on the last.'),
  next: z.int().nullish().describe('The `offset` of the next page, unless this one had a `cursor`. Null on the last.'),
};
export const sitePage = z.object({ sites: z.array(site), ...onward });
export type SitePage<T extends Site = Site> = Omit<z.infer<typeof sitePage>, 'sites'> & { sites: T[] };

const segment = z.object({ text: z.string(), match: z.boolean() });
const searchHit = site.extend({
  snippet: z.array(segment).describe('Runs of text, to join with nothing between them. Empty if the site has no text.'),
});
export type SearchHit = z.infer<typeof searchHit>;

const replacement = z.object({
  typed: z.string().describe('A word of the query.'),
  words: z.array(z.string()).describe('What was searched for in its place, likeliest first. A site has one of them.'),
});
export const searchPage = z.object({
  sites: z.array(searchHit),
  ...onward,
  nearest: z.array(replacement).describe('Empty unless the query found nothing, and the sites are for other words.'),
});
export type SearchPage = z.infer<typeof searchPage>;

const noSimilarReason = z.enum([
  'no-text', // The site has no text to compare: it was imported and not crawled.
  'pending', // Its text has not been embedded yet: ask again in a few seconds.
  'no-match', // No site that passes the filters has enough in common with it.
]);
export const similarPage = z.object({
  sites: z.array(site).describe('Most alike first.'),
  empty: noSimilarReason.optional().describe('Present exactly when `sites` is empty.'),
});
export type SimilarPage = z.infer<typeof similarPage>;

const facet = z.object({
  value: z.string(),
  name: z.string().optional().describe('Only for the tag of a published list.'),
  count: z.int().describe('Sites in the feed. On a large index it is an estimate, and may be some minutes old.'),
});
export type Facet = z.infer<typeof facet>;

const values = z.array(facet).describe('Commonest first.');
const language = values.describe('Commonest first. Includes `und` if some sites have no known language.');
export const facets = z.object({
  total: z.int(),
  topic: values,
  kind: values,
  hosting: values,
  source: values,
  language,
});
export type Facets = z.infer<typeof facets>;

const feature = z.union([
  z.object({ available: z.literal(true) }),
  z.object({ available: z.literal(false), reason: message }),
]);
export type Feature = z.infer<typeof feature>;

export const features = z.object({ similar: feature.describe('`forYou` needs it too.'), submissions: feature });
export type Features = z.infer<typeof features>;

export const submission = z.object({
  id: z.uuid(),
  url: z.string().describe('Normalised.'),
  submittedAt: z.iso.datetime(),
  status: z.enum(['pending', 'accepted', 'rejected']).describe('Poll the submission while it is `pending`.'),
  message,
  reason: z.string().optional().describe('Why it was rejected or last put off: a slug such as `not-personal`.'),
  site: site.optional().describe('Present when accepted.'),
});
export type Submission = z.infer<typeof submission>;

export const submissionList = z.object({ submissions: z.array(submission).describe('Newest first.') });
export type SubmissionList = z.infer<typeof submissionList>;

/** The HTTP status of each error code. */
export const STATUSES = {
  'invalid-input': 400,
  unauthorized: 401, // An admin route was asked without its token.
  'cross-site': 403, // Another site's page tried to write.
  'not-found': 404,
  'limit-reached': 409, // The visitor has as many saves as are allowed.
  'too-large': 413,
  'rate-limited': 429, // With Retry-After.
  internal: 500,
  'feature-unavailable': 501, // See /api/features.
  unavailable: 503, // With Retry-After: the database or Temporal is away, or the server is starting.
};
export type ErrorCode = keyof typeof STATUSES;

export const errorBody = z.object({ error: z.object({ code: z.enum(Object.keys(STATUSES) as ErrorCode[]), message }) });
export type ErrorBody = z.infer<typeof errorBody>;
