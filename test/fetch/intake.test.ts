import { setImmediate as settle } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Intake } from '../../activities/fetch/intake.ts';

/** A thousand visits, each of which goes on only when it is told to. */
function visits() {
  const intake = new Intake();
  const begun = [];
  const all = Array.from({ length: 1000 }, (_, n) =>
    intake.run((onLocated) => new Promise((resolve, reject) => begun.push({ n, onLocated, resolve, reject }))),
  );
  return { intake, begun, all };
}

test('a visit that waits for its host or platform delays no other', async () => {
  const { begun } = visits();
  const atFirst = begun.length;
  expect(atFirst).toBeLessThan(500);
  for (const { onLocated } of begun) onLocated();
  await settle();
  expect(begun.map(({ n }) => n)).toEqual(Array.from({ length: 2 * atFirst }, (_, n) => n));
});

test("no visit begins while many requests wait for the worker's own slots", async () => {
  const { intake, begun } = visits();
  const atFirst = begun.length;
  for (let n = 0; n < 500; n++) intake.countQueued(1);
  for (const { onLocated } of begun) onLocated();
  await settle();
  expect(begun).toHaveLength(atFirst);
  for (let n = 0; n < 500; n++) intake.countQueued(-1);
  await settle();
  expect(begun).toHaveLength(2 * atFirst);
});

test('a visit that ends or fails before its look-up makes room too', async () => {
  const { begun, all } = visits();
  const atFirst = begun.length;
  begun[0].resolve();
  begun[1].reject(new Error('broken'));
  await expect(all[1]).rejects.toThrow('broken');
  await settle();
  expect([await all[0], begun.length]).toEqual([undefined, atFirst + 2]);
});
