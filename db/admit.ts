import { sql } from 'kysely';
import { addToCounts, countedAs } from './crawls.ts';
import { type Db, type Tx, transact } from './database.ts';
import { holdExclusions, readExclusions } from './exclusions.ts';
import { records } from './fragments.ts';
import { lockLedger } from './ledger.ts';
import { citerOf, withoutExcludedCiter } from './links/erase.ts';

export interface Mention {
  key: string;
  url: string;
  host: string;
  platform: string;
  source: string;
  sourceUrl?: string;
}

/** Makes the mentioned URLs members of a crawl, keeping every source. Doing it twice changes nothing. */
export async function admitCandidates(db: Db, crawlId: number, mentions: Mention[]): Promise<void> {
  if (mentions.length === 0) return;
  await transact(db, async (tx) => {
    const rows = records(
      (await withoutExcludedCiters(tx, mentions)).map((mention, position) => ({ ...mention, position })),
      'key uuid, url text, host text, platform text, source text, "sourceUrl" text, position integer',
    );
    await lockLedger(tx);
    await sql`
      with mentions as materialized (
        select m.*, known.id from ${rows} m
        left join lateral (select id from candidates where key = m.key limit 1) known on true
      ), created as (
        insert into candidates (key, url, host, platform)
        select key, url, host, platform
        from (select distinct on (key) * from mentions where id is null order by key, position) first
        order by position
        returning id, key, platform, status, reason
      ), listed as (
        select * from created
        union all
        select c.id, c.key, c.platform, c.status, c.reason from candidates c
        where c.id = any(array(select id from mentions where id is not null))
      ), sourced as (
        insert into candidate_sources (candidate_id, source, source_url)
        select listed.id, source, coalesce("sourceUrl", '') from mentions join listed using (key) order by position
        on conflict do nothing
      ), joined as (
        insert into members (candidate_id, crawl_id, platform, state, not_before)
        select id, ${crawlId}, platform,
          case status when 'pending' then 'queued' when 'judging' then 'judging' else 'settled' end,
          -- A site that asked one crawl to stay away has asked them all.
          case when reason is null then now()
            else (select greatest(now(), max(not_before)) from members where candidate_id = listed.id) end
        from listed
        on conflict do nothing
        returning candidate_id, crawl_id
      ), added as (
        select crawl_id, c.status, ${countedAs} as name from joined join listed c on c.id = candidate_id
      )
      ${addToCounts(sql`
        select crawl_id, 'candidates', 1 from added
        union all select crawl_id, name, 1 from added where status <> 'pending'
        union all select crawl_id, 'known', 1 from added where status in ('accepted', 'rejected')`)}
    `.execute(tx);
  });
}

async function withoutExcludedCiters(tx: Tx, mentions: Mention[]): Promise<Mention[]> {
  const citers = mentions.flatMap((mention) => citerOf(mention) ?? []);
  if (citers.length === 0) return mentions;
  await holdExclusions(tx);
  const exclusions = await readExclusions(tx, citers);
  return mentions.map((mention) => withoutExcludedCiter(mention, exclusions));
}
