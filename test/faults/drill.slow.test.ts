import { expect, test } from 'vitest';
import { drill } from './drill.ts';

test('a crawl through every fault stores what an undisturbed one does', { timeout: 400_000 }, async () => {
  const { undisturbed, disturbed } = await drill(400, 7);
  expect(undisturbed.stored.counts).toMatchObject({ candidates: 400, pending: 0 });
  expect(undisturbed.stored.sites.length).toBeGreaterThan(150);
  expect(undisturbed.stored.leftOver).toEqual([]);
  expect(disturbed.stored).toEqual(undisturbed.stored);
});
