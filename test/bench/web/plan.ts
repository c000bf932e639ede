// What each host of the benchmark web does, which follows from its name.
// home.arpa is a public suffix that is never delegated, so each name is its own domain and belongs to nobody.
export const HOSTS = ['*.home.arpa', '*.platform.home.arpa'];

export const siteHost = (n: number) => `site${n}.home.arpa`;
/** Takes the connection, and never answers. */
export const hangingHost = (n: number) => `hang${n}.home.arpa`;
/** One of many sites on a platform that answers 429 past its rate. */
export const platformHost = (n: number) => `site${n}.platform.home.arpa`;

const OF_TEN = ['dead', 'dead', 'dead', 'gone', 'pdf', 'unframeable', 'page', 'page', 'page', 'page'] as const;

export const numberOf = (host: string) => Number(/^(?:site|hang)(\d+)\./.exec(host)?.[1]);

export function fateOf(host: string) {
  if (host.startsWith('hang')) return 'hang';
  return OF_TEN[numberOf(host) % 10] ?? 'dead';
}

/** What every contender must report. `pages` are fetched HTML, whether frameable or not. */
export function expectedCounts(hosts: string[]) {
  const counts = { dead: 0, gone: 0, pdf: 0, hang: 0, pages: 0 };
  for (const fate of hosts.map(fateOf)) counts[fate === 'page' || fate === 'unframeable' ? 'pages' : fate]++;
  return counts;
}
