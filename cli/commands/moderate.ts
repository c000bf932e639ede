import { normalizeUrl } from '../../activities/candidates/normalize-url.ts';
import { siteKey } from '../../activities/candidates/url-key.ts';
import { reportedSites, setHidden } from '../../db/feed/reports.ts';
import { UserError } from '../launcher/user-error.js';
import { say } from '../output/terminal.ts';
import { connectDatabase } from '../services/connect.ts';
import { readServiceSettings } from '../settings/services.ts';

const MAX_LISTED = 1_000;

export async function listReports(): Promise<void> {
  await using cleanup = new AsyncDisposableStack();
  const { db } = await connectDatabase(cleanup, readServiceSettings({ strictPorts: false }));
  const sites = await reportedSites(db, MAX_LISTED);
  for (const { url, reports, reasons } of sites) {
    const counts = Object.entries(reasons).map(([reason, count]) => `${reason} ${count}`);
    console.log([reports, url, counts.join(', ')].join('\t'));
  }
  if (sites.length === 0) say('No site that is still shown has been reported.');
}

export async function hideSites(addresses: string[], hidden: boolean): Promise<void> {
  const urls = addresses.map((typed) => {
    const address = normalizeUrl(typed);
    if ('url' in address) return address.url;
    throw new UserError(
      `Give a site's address in place of ${JSON.stringify(typed.slice(0, 100))} (${address.problem}).`,
    );
  });

  await using cleanup = new AsyncDisposableStack();
  const { db } = await connectDatabase(cleanup, readServiceSettings({ strictPorts: false }));
  const unknown = [];
  for (const url of urls) {
    const stored = await setHidden(db, siteKey(new URL(url)), hidden);
    if (stored) console.log(`${hidden ? 'Hid' : 'Restored'} ${stored}`);
    else unknown.push(url);
  }
  if (unknown.length > 0)
    throw new UserError(`No site is stored at ${unknown.join(', ')}; give the address that the feed shows.`);
}
