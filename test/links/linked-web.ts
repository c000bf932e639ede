// A generated web: personal sites that link to each other, to companies and to dead hosts, and a farm without end.
import { hash } from 'node:crypto';
import { companyPage, personalPage } from '../support/pages.ts';
import { html, type Web } from '../support/web.ts';

const COMPANY_SHARE = 0.2;
const STARTS = 20;
/** Of twenty people, eleven have a domain. `quills.test` is a platform that homescroll has never heard of. */
const HOMES = [
  ...Array(11).fill('#.test/'),
  ...Array(3).fill('#.github.io/'),
  ...[
    '#.neocities.org/',
    '#.neocities.org/',
    '#.bearblog.dev/',
    '#.wordpress.com/',
    '#.quills.test/',
    'tilde.club/~#/',
  ],
];
const WAYS_TO_LINK = ['', '', '', '2024/05/a-post.html', 'about/'];

const anchors = (urls: string[], rel = '') => urls.map((url) => `<a rel="${rel}" href="${url}">a site</a>`).join(' ');
const opml = (urls: string[]) =>
  `<?xml version="1.0"?><opml version="2.0"><body>${urls.map((url) => `<outline xmlUrl="${url}feed.xml"/>`).join('')}</body></opml>`;

/** Puts `size` sites on `web`, the same ones for the same seed. */
export function generateWeb(web: Web, size: number, seed = 1) {
  let draws = 0;
  const random = () => hash('sha256', `${seed} ${draws++}`, 'buffer').readUInt32BE() / 2 ** 32;
  const some = <T>(fewest: number, most: number, draw: () => T) =>
    Array.from({ length: fewest + Math.floor(random() * (most - fewest + 1)) }, draw);
  const pick = <T>(items: T[], skew = 1) => items[Math.floor(items.length * random() ** skew)];
  const urlOf = (address: string) => `http://${address.replace('/', `:${web.port}/`)}`;
  const serve = (url: string, body: string, headers = {}) => {
    const { hostname, pathname } = new URL(url);
    web.routes.set(hostname + pathname, (_, response) => html(response, body, headers));
  };

  const companies = Array.from({ length: size * COMPANY_SHARE }, (_, n) => urlOf(`shop${n}.test/`));
  const people = Array.from({ length: size - companies.length }, (_, n) => urlOf(pick(HOMES).replace('#', `p${n}`)));
  const farmed = (n: number) => urlOf(`s${n}.farm.test/`);
  /** A few people are cited by many, and most by few. */
  const anyone = () => {
    const lot = random();
    if (lot < 0.8) return pick(people, 2);
    return lot < 0.96 ? pick(companies, 2) : urlOf(`dead${Math.floor(random() * size)}.test/`);
  };
  const deep = (urls: string[]) => urls.map((url) => url + pick(WAYS_TO_LINK));

  const cites = new Map<string, string[]>();
  for (const [n, url] of people.entries()) {
    const onHomepage = [...some(0, 4, anyone), ...(n % 100 === 0 ? [farmed(n)] : [])];
    const inBlogroll = random() < 0.3 ? some(5, 20, anyone) : [];
    const inOpml = random() < 0.05 ? some(10, 40, anyone) : [];
    cites.set(url, [...onHomepage, ...inBlogroll, ...inOpml]);

    const page = pick(['blogroll/', 'links.html', 'friends', 'webring/']);
    const parts = [personalPage(`p${n}`), anchors(deep(onHomepage)), anchors([urlOf(`spam${n}.test/`)], 'ugc')];
    if (inBlogroll.length > 0) {
      parts.push(`<a href="${page}">More</a>`);
      serve(url + page, `<!doctype html><title>Sites I like</title>${anchors(deep(inBlogroll))}`);
    }
    if (inOpml.length > 0) {
      parts.push('<link rel="blogroll" href="reading.xml">');
      serve(`${url}reading.xml`, opml(inOpml), { 'content-type': 'text/xml' });
    }
    serve(url, parts.join('\n'));
  }
  for (const url of companies) serve(url, companyPage(new URL(url).hostname) + anchors(some(1, 3, anyone)));

  // Each page of the farm passes for a personal site, and links to fifty more, some of them among its first hundred.
  const { answer } = web.dns;
  web.dns.answer = (host) => {
    const n = Number(/^s(\d+)\.farm\.test$/.exec(host)?.[1]);
    const others = Array.from({ length: 50 }, (_, i) => farmed(i < 10 ? i * 10 : n * 50 + i));
    if (n >= 0) serve(farmed(n), personalPage(host) + anchors(others));
    // The real platforms' names lead to loopback too.
    return host.endsWith('.test') ? answer(host) : ['127.0.0.1'];
  };

  const starts = new Set<string>();
  while (starts.size < STARTS) starts.add(pick(people));
  // Along any number of links from one personal site to another.
  const reached = new Set(starts);
  for (const url of reached) for (const next of cites.get(url)) if (cites.has(next)) reached.add(next);
  return { starts: [...starts], cites, reachable: [...reached.difference(starts)] };
}

/** What the crawls so far have found of a generated web, and what they asked of it. */
export function measure(web: Web, { reachable, starts }: ReturnType<typeof generateWeb>, sites: { url: string }[]) {
  const found = new Set(sites.map(({ url }) => url)).intersection(new Set(reachable)).size;
  const pages = web.pageRequests();
  const homepages = pages.filter(({ path }) => /^\/(~\w+\/)?$/.test(path)).length;
  return {
    reachable: reachable.length,
    found,
    share: Number((found / reachable.length).toFixed(3)),
    homepages: homepages - starts.length,
    linkPages: pages.length - homepages,
    robots: web.requests.length - pages.length - starts.length,
    ofFarm: web.pageRequests('.farm.').length,
  };
}
