// The fetcher notices when nothing resolves or connects. It cannot tell a resolver that lies, a portal that answers
// for every site, or a proxy that breaks every handshake from a web that has died. So before a recheck holds anything
// against a site, some other site must have answered as itself.
import type { Db } from '../../db/database.ts';
import { pickWitnesses, type Remembered } from '../../db/rechecks/remembered.ts';
import type { Settlement } from '../../db/settle.ts';
import type { Model } from '../classify/model/model.ts';
import type { Converter } from '../convert/converter.ts';
import type { Fetcher } from '../fetch/fetcher.ts';
import { changeBetween, MUCH_CHANGE } from './change.ts';
import type { Comparison } from './compare.ts';

export interface Court {
  db: Db;
  fetcher: Fetcher;
  converter: Converter;
  model: Model;
}

const WITNESSES = 5;
// Fewer sites than this may well have all changed, as in a very small index.
const TOO_MANY_FOR_CHANCE = 3;
const NO_ANSWER = [
  ...['private-address', 'no-such-host', 'dns-failure', 'connection-refused', 'unreachable', 'connection-lost'],
  ...['timeout', 'tls', 'tls-chain', 'bad-response', 'slow'],
];

// Acceptance too, as a site that the operator vouches for must not take on a portal's text.
const isAdverse = ({ settlement, isFamiliar }: Comparison): boolean => !isFamiliar && settlement.status !== 'pending';

/** A batch's settlements, with `inconclusive` in place of those that may be our own fault. */
export async function withoutDoubtful(court: Court, found: Comparison[], siteIds: number[]): Promise<Settlement[]> {
  const asFound = found.map(({ settlement }) => settlement);
  const adverse = found.filter(isAdverse).length;
  const familiar = found.filter(({ isFamiliar }) => isFamiliar).length;
  // A few familiar sites are not enough, since a fault may have begun after they answered.
  if (familiar >= adverse) return asFound;

  const witnesses = await pickWitnesses(court.db, siteIds, WITNESSES);
  if (witnesses.length === 0 && familiar > 0) return asFound;
  // The first is nearly always enough.
  for (const asked of [witnesses.slice(0, 1), witnesses.slice(1)]) {
    if ((await Promise.all(asked.map((site) => answersAsItself(court, site)))).includes(true)) return asFound;
  }
  const doubtsAll = adverse + witnesses.length >= TOO_MANY_FOR_CHANCE;
  return found.map((it) => {
    const { settlement } = it;
    const isUnanswered = settlement.status === 'rejected' && NO_ANSWER.includes(settlement.reason);
    const isDoubted = isAdverse(it) && (doubtsAll || isUnanswered);
    return isDoubted ? { id: settlement.id, status: 'rejected', reason: 'inconclusive' } : settlement;
  });
}

async function answersAsItself({ fetcher, converter, model }: Court, { url, text }: Remembered): Promise<boolean> {
  const fetched = await fetcher.fetch(url);
  const result = fetched.kind === 'fetched' ? await converter.convert(fetched.response, fetched.body) : fetched;
  if (result.kind !== 'page') return false;
  return (!!text && changeBetween(text, result.page.text) < MUCH_CHANGE) || model.score(result.page) >= 0.5;
}
