// All that the index can tell an owner about an address.
import { sql } from 'kysely';
import type { Db } from '../database.ts';
import { type Exclusion, readExclusions } from '../exclusions.ts';
import { inScope, type Scope } from '../feed/scope.ts';

export interface SiteRecord {
  id: number;
  url: string;
  title: string;
  createdAt: Date;
  checkedAt: Date | null;
  hidden: boolean;
  lapse: string | null;
  decision: boolean | null;
  score: number;
  adult: boolean;
  framePolicy: string | null;
  classifiedBy: string | null;
  sources: { source: string; url: string | null }[];
  /** Why its latest recheck went badly, if it did. */
  trouble: string | null;
  isInScope: boolean;
}

export interface AddressRecord {
  /** The stored site's address, if the one asked about leads to one. */
  url: string;
  site?: SiteRecord;
  candidate?: { status: string; reason: string | null; checkedAt: Date | null };
  exclusion?: Exclusion;
}

const MAX_SOURCES = 5;

export async function readRecord(
  db: Db,
  { url, siteKey, candidateKeys }: { url: string; siteKey: string; candidateKeys: string[] },
  scope: Scope,
): Promise<AddressRecord> {
  const candidates = await sql<AddressRecord['candidate'] & { siteId: number | null }>`
    select status, reason, checked_at as "checkedAt", site_id as "siteId" from candidates
    where key = any(${candidateKeys}::uuid[])
    order by site_id is null, array_position(${candidateKeys}::uuid[], key) limit 1`.execute(db);
  const [candidate] = candidates.rows;
  const sites = await sql<SiteRecord>`
    select id, url, title, created_at as "createdAt", checked_at as "checkedAt", hidden, lapse, decision, score, adult,
      frame_policy as "framePolicy", classified_by as "classifiedBy", ${inScope(scope)} as "isInScope",
      (select reason from rechecks where site_id = s.id and failures > 0) as trouble,
      (select coalesce(json_agg(found), '[]') from (
        select source, source_url as url from site_sources where site_id = s.id order by 1, 2 limit ${MAX_SOURCES}
      ) found) as sources
    from sites s where id = coalesce((select id from sites where key = ${siteKey}), ${candidate?.siteId ?? null})
  `.execute(db);
  const [site] = sites.rows;
  const address = site?.url ?? url;
  return { url: address, site, candidate, exclusion: (await readExclusions(db, [address])).covering(address) };
}
