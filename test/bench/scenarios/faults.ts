import assert from 'node:assert/strict';
import { drill } from '../../faults/drill.ts';

export async function faults({ size = 4_000, seed = 1 }) {
  const { undisturbed, disturbed } = await drill(size, seed, console.log);
  assert.deepEqual([undisturbed.stored.counts.pending, undisturbed.stored.leftOver], [0, []]);
  assert.deepEqual(disturbed.stored, undisturbed.stored);
  console.log('Both crawls stored the same:', disturbed.stored.counts);
  console.table({ undisturbed, disturbed }, ['pageRequests', 'pagesJudged']);
}
