// The card that answers a look-up.
import type { OwnerCheck } from '../../db/owners/checks.ts';
import type { AddressRecord } from '../../db/owners/record.ts';
import type { ApiSettings } from '../settings.ts';
import { type Html, html } from './html.ts';
import { outcomeOf, standingOf } from './standing.ts';

const DAY = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeZone: 'UTC' });

export function finding(record: AddressRecord, check: OwnerCheck | undefined, settings: ApiSettings): Html {
  const { tone, headline, why } = standingOf(record, settings);
  const news = check && (outcomeOf(check) ?? 'The crawler is on its way to read robots.txt and the page…');
  return html`
    <section class="finding ${tone}" aria-labelledby="standing">
      <p class="address">${record.url}</p>
      <h2 id="standing">${headline}</h2>
      <p>${why}</p>
      ${!record.exclusion && facts(record)}
      ${news && html`<p class="news" role="status"><b>Latest check.</b> ${news}</p>`}
    </section>`;
}

function facts({ site, candidate }: AddressRecord): Html | undefined {
  const lookedAt = site ? site.checkedAt : candidate?.checkedAt;
  const sources = site?.sources.map(({ source, url }, n) => {
    const isLink = url && /^https?:\/\//.test(url);
    const name = source === 'links' ? url : source;
    return html`${n > 0 && ', '}${isLink ? html`<a class="link" rel="nofollow noreferrer" href="${url}">${name}</a>` : source}`;
  });
  const rows = [
    site?.title && fact('Listed as', html`<bdi>${site.title}</bdi>`),
    sources?.length ? fact('Found via', html`${sources}`) : undefined,
    site && fact('Added', DAY.format(site.createdAt)),
    lookedAt && fact('Last looked at', DAY.format(lookedAt)),
  ];
  return rows.some(Boolean) ? html`<dl>${rows}</dl>` : undefined;
}

const fact = (name: string, value: Html | string): Html =>
  html`<div><dt class="label">${name}</dt><dd>${value}</dd></div>`;
