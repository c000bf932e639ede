import { expect, onTestFinished, test } from 'vitest';
import { createHomescroll } from '../support/homescroll.ts';
import { sharedServices } from '../support/services.ts';
import { startWeb } from '../support/web.ts';

test('the later stages go to the worker that fetched, and to any worker once it has failed eight times', async () => {
  const web = await startWeb();
  const homescroll = createHomescroll({ ...web.env, ...(await sharedServices()) });
  onTestFinished(async () => {
    await homescroll.dispose();
    web.close();
  });
  const up = await homescroll.up();
  // As if Postgres were shutting down, which no number of attempts makes a fault of the crawl.
  await homescroll.query(`
    create sequence tries;
    create function refuse() returns trigger language plpgsql as $$
      begin if nextval('tries') <= 8 then raise 'away' using errcode = '57P01'; end if; return new; end $$;
    create trigger refuse after insert on sites for each row execute function refuse()`);
  const crawl = await up.startCrawl({ source: 'file', path: homescroll.write('list.txt', [web.url('ana')]) }, 'one');
  const { crawlId, ...result } = await crawl.result();
  expect([result, web.pageRequests().length]).toMatchObject([{ accepted: 1, shards: { failed: 0 } }, 1]);

  const { events } = await up.client.workflow.getHandle(`one/shard-${crawlId}.1`).fetchHistory();
  const stages = events
    .flatMap((event) => event.activityTaskScheduledEventAttributes ?? [])
    .filter(({ activityType }) => activityType.name.endsWith('Pages'))
    .map(({ activityType, taskQueue }) => `${activityType.name} ${taskQueue.name.replace(/@.*/, '@')}`);
  expect(stages.slice(0, 2)).toEqual(['fetchPages crawl', 'validatePages crawl@']);
  expect(stages.at(-1)).toBe('classifyPages crawl');
});
