import type { Subject } from '../verdict.ts';

/** Each platform, and the domains under which it gives people a site. */
const DOMAINS = {
  'github-pages': 'github.io',
  'gitlab-pages': 'gitlab.io',
  'codeberg-pages': 'codeberg.page',
  'cloudflare-pages': 'pages.dev workers.dev',
  sourcehut: 'srht.site',
  netlify: 'netlify.app netlify.com',
  vercel: 'vercel.app now.sh',
  firebase: 'web.app firebaseapp.com',
  neocities: 'neocities.org',
  nekoweb: 'nekoweb.org',
  'bear-blog': 'bearblog.dev',
  'micro-blog': 'micro.blog',
  mataroa: 'mataroa.blog',
  'omg-lol': 'omg.lol weblog.lol',
  'write-as': 'write.as writeas.com',
  wordpress: 'wordpress.com',
  blogger: 'blogspot.com',
  tumblr: 'tumblr.com',
  substack: 'substack.com',
  medium: 'medium.com',
  ghost: 'ghost.io',
  hashnode: 'hashnode.dev',
  dreamwidth: 'dreamwidth.org',
  hatena: 'hatenablog.com hatenablog.jp hateblo.jp',
  squarespace: 'squarespace.com',
  wix: 'wixsite.com',
  weebly: 'weebly.com',
  webflow: 'webflow.io',
  framer: 'framer.website framer.ai',
  cargo: 'cargo.site cargocollective.com',
  carrd: 'carrd.co',
  notion: 'notion.site',
  'google-sites': 'sites.google.com',
};

const BY_DOMAIN = new Map(Object.entries(DOMAINS).flatMap(([name, all]) => all.split(' ').map((it) => [it, name])));

export const HOSTING_DOMAINS = [...BY_DOMAIN.keys()];

/** The platform's slug, from the address or, on a domain of the site's own, from what generated the page. */
export function hostingOf({ url, page }: Subject): string | undefined {
  const { hostname, pathname } = new URL(url);
  const labels = hostname.split('.');
  const byAddress = labels.map((_, i) => BY_DOMAIN.get(labels.slice(i).join('.'))).find(Boolean);
  const byGenerator = Object.keys(DOMAINS).find((name) => page.signals.includes(`generator:${name}`));
  return byAddress ?? (/^\/(?:~|%7e)/i.test(pathname) ? 'tilde' : byGenerator);
}
