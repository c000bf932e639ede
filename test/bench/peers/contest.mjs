// What the Node peers share. Arguments: a list, and the name server.
import { Resolver } from 'node:dns/promises';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';

const [list, dns] = process.argv.slice(2);
const resolver = new Resolver();
resolver.setServers([dns]);

export const lookup = (host) => resolver.resolve4(host);

/** Waits for a signal before it starts, and again before it ends, so that only the crawl is measured. */
export async function contend(crawl) {
  setInterval(() => {}, 60_000);
  const started = once(process, 'SIGUSR2');
  console.error('ready');
  await started;
  const counts = { dead: 0, gone: 0, pdf: 0, hang: 0, pages: 0 };
  await crawl(readFileSync(list, 'utf8').trim().split('\n'), counts);
  console.error(`counts ${JSON.stringify(counts)}`);
}
