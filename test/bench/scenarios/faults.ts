import assert from 'node:assert/strict';
import { BAD_DAYS } from '../../faults/bad-days.ts';
import { drill } from '../../faults/drill.ts';

const DRILL = 'the drill';

export async function faults({ size = 4_000, seed = 1, match = '' }) {
  const table = {};
  for (const [name, day] of Object.entries(BAD_DAYS).filter(([name]) => name.includes(match))) {
    table[name] = await day({ isFullSize: true });
    console.log(`Nothing was lost when ${name}.`);
  }
  console.table(table, ['sites', 'seconds', 'requests']);
  if (!DRILL.includes(match)) return;

  const { undisturbed, disturbed } = await drill(size, seed, console.log);
  assert.deepEqual([undisturbed.stored.counts.pending, undisturbed.stored.leftOver], [0, []]);
  assert.deepEqual(disturbed.stored, undisturbed.stored);
  console.log('Both crawls stored the same:', disturbed.stored.counts);
  console.table({ undisturbed, disturbed }, ['pageRequests', 'pagesJudged']);
}
