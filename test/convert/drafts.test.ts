// What passes between the stages in memory, and what happens when it is not there.
import { randomUUID } from 'node:crypto';
import * as fc from 'fast-check';
import { afterAll, expect, test, vi } from 'vitest';
import { shippedModel } from '../../activities/classify/model/model.ts';
import { Converter } from '../../activities/convert/converter.ts';
import { draftPage } from '../../activities/convert/draft-page.ts';
import { Drafts } from '../../activities/convert/drafts.ts';
import { finishPage } from '../../activities/convert/markdown.ts';
import { Handover } from '../../activities/runtime/handover.ts';
import { mentionsOf } from '../../activities/sources/harvest/admit.ts';
import { admitCandidates } from '../../db/queue/admit.ts';
import { advance, readItems } from '../../db/queue/batch-items.ts';
import { leaseBatch } from '../../db/queue/batches.ts';
import { claimBatch } from '../../db/queue/claim.ts';
import { up as stageOnlyBodies } from '../../db/schema/migrations/026-unlogged-staging.ts';
import { useQueue } from '../classify/queue.ts';
import { personalPage } from '../support/pages.ts';

const queue = useQueue();
const converter = new Converter();
afterAll(() => converter.close());

const responseOf = (name) => ({ url: `https://${name}.test/`, status: 200, headers: { 'content-type': 'text/html' } });
const bodyOf = (name) => Buffer.from(personalPage(name));
const draftOf = (name) => draftPage({ ...responseOf(name), body: bodyOf(name) }).page;

/** A batch item whose body has been staged. */
async function fetched(name: string, to = 'validated', more = {}) {
  const { db } = queue.database;
  const lease = { batchId: randomUUID(), token: 1 };
  await admitCandidates(db, queue.crawlId, mentionsOf('test', [responseOf(name)]));
  await claimBatch(db, { batchId: lease.batchId, crawlId: queue.crawlId, size: 1, itemsPerSlot: 25 });
  await leaseBatch(db, lease);
  const [{ id }] = await readItems(db, lease.batchId);
  const stageResults = { response: responseOf(name), contact: { sentAt: 1 }, ...more };
  await advance(db, lease, 'claimed', [{ id, to, stageResults, payload: bodyOf(name) }]);
  return { id, stageResults };
}
const newWorker = () => new Drafts(queue.database.db, converter);
const loseStaging = () => queue.database.pool.query('delete from staging');

test('the worker that converted a page does not convert it again, and any other does', async () => {
  const [item, first] = [await fetched('ana'), newWorker()];
  const drafting = vi.spyOn(converter, 'draft');
  expect((await first.make([item])).get(item.id).kind).toBe('page');
  expect([(await first.take([item])).get(item.id), drafting.mock.calls.length]).toEqual([draftOf('ana'), 1]);
  expect([(await newWorker().take([item])).get(item.id), drafting.mock.calls.length]).toEqual([draftOf('ana'), 2]);
  drafting.mockRestore();
});

test('after a crash of Postgres, only the worker that fetched a page still has it', async () => {
  const [item, fetcher] = [await fetched('bo'), newWorker()];
  fetcher.bodies.keep(item, bodyOf('bo'));
  await loseStaging();
  expect([(await newWorker().make([item])).size, (await newWorker().take([item])).size]).toEqual([0, 0]);
  expect((await fetcher.take([item])).get(item.id)).toEqual(draftOf('bo'));
});

test('a body from an earlier fetch of the same candidate is not used', async () => {
  const [item, worker] = [await fetched('cy'), newWorker()];
  worker.bodies.keep({ ...item, stageResults: { contact: { sentAt: 0 } } }, bodyOf('older'));
  expect((await worker.take([item])).get(item.id)).toEqual(draftOf('cy'));
});

test('when memory is full, what is needed soonest stays', () => {
  const handover = new Handover(250, ({ length }) => length);
  const items = [1, 2, 3].map((id) => ({ id, stageResults: {} }));
  for (const item of items) handover.keep(item, Buffer.alloc(100));
  expect(handover.take(items).missing).toEqual([items[2]]);
  handover.keep(items[2], Buffer.alloc(200));
  expect(items.map((item) => handover.has(item))).toEqual([false, false, true]);
});

test('an upgrade keeps staged bodies, and drops the converted pages that were staged in their place', async () => {
  await loseStaging();
  const body = await fetched('di');
  await fetched('ed', 'converted');
  await fetched('flo', 'claimed', { secondPage: [] });
  await stageOnlyBodies(queue.database.db);
  const { rows } = await queue.database.pool.query('select candidate_id from staging');
  expect(rows).toEqual([{ candidate_id: body.id }]);
});

test('a draft gets the score of its finished page', async () => {
  const line = fc.constantFrom(
    ...['Anna Berg', ' Anna  Berg ', '# Anna Berg', 'My notes', '<a href="/">Anna Berg</a>'],
    ...['<a href="https://other.test/">Anna Berg</a>', 'Anna <a href="https://other.test/">Berg</a>'],
  );
  const block = fc
    .tuple(fc.constantFrom('h1', 'h2', 'h3', 'h4', 'p', 'li', 'blockquote', 'nav'), line)
    .map(([tag, text]) => `<${tag}>${text}</${tag}>`);
  const property = fc.property(fc.array(block, { maxLength: 5 }), (blocks) => {
    const body = Buffer.from(`<title>Anna Berg</title>${blocks.join('')}`);
    const draft = draftPage({ ...responseOf('anna'), body }).page;
    expect(shippedModel().score(draft)).toBe(shippedModel().score(finishPage(draft)));
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
