import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { aheadOf, append, back, currentOf, forward, keep, MAX_HISTORY, visit } from '../../web/feed/playlist.ts';

const items = (...ids) => ids.map((id) => ({ id }));

test.each([
  ['a new site', 9, [1, 2, 9, 3, 4], 2],
  ['a queued site', 4, [1, 2, 4, 3], 2],
  ['an earlier site', 1, [2, 1, 3, 4], 1],
  ['the current site', 2, [1, 2, 3, 4], 1],
])('visiting %s keeps the way back and the queue', (_, id, ids, cursor) => {
  expect(visit({ items: items(1, 2, 3, 4), cursor: 1 }, { id })).toEqual({ items: items(...ids), cursor });
});

test('when the current site is dropped, the next takes its place', () => {
  expect(currentOf(keep({ items: items(1, 2, 3), cursor: 1 }, ({ id }) => id !== 2))).toEqual({ id: 3 });
});

test('history stays bounded over thousands of sites', () => {
  let playlist = { items: items(0), cursor: 0 };
  for (let id = 1; id <= 5000; id++) playlist = forward(append(playlist, items(id)));
  expect([playlist.items.length, currentOf(playlist), aheadOf(playlist)]).toEqual([MAX_HISTORY + 1, { id: 5000 }, []]);
});

test('no series of moves repeats a site or loses the cursor', async () => {
  const id = fc.nat(12);
  const move = fc.oneof(
    fc.constantFrom(forward, back),
    fc.array(id).map((ids) => (playlist) => append(playlist, items(...ids))),
    id.map((id) => (playlist) => visit(playlist, { id })),
    id.map((id) => (playlist) => keep(playlist, (item) => item.id !== id)),
  );
  const holds = (moves) => {
    const { items, cursor } = moves.reduce((playlist, move) => move(playlist), { items: [], cursor: 0 });
    return new Set(items.map(({ id }) => id)).size === items.length && cursor >= 0 && cursor <= items.length;
  };
  await fc.assert(fc.property(fc.array(move, { maxLength: 40, size: 'max' }), holds), { seed: 1 });
});
