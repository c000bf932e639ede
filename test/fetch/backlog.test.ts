import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, expect, test, vi } from 'vitest';
import { Backlog, LONGEST_WAIT_FOR_ROOM_MS } from '../../activities/fetch/http/backlog.ts';

afterEach(() => vi.useRealTimers());

test('large bodies that find no room give up, and those being read go on', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const backlog = new Backlog();
  const { promise, resolve } = Promise.withResolvers();
  const bodies = Array.from({ length: 40 }, () => backlog.withRoom(() => promise));
  expect(backlog.isFull).toBe(true);
  await vi.advanceTimersByTimeAsync(LONGEST_WAIT_FOR_ROOM_MS);
  resolve('read');
  expect(await Promise.all(bodies)).toEqual([...Array(16).fill('read'), ...Array(24).fill(undefined)]);
  await vi.advanceTimersByTimeAsync(0);
  expect(backlog.isFull).toBe(false);
});

test('requests that waited for room start a few at a time, and not once it has filled again', async () => {
  const backlog = new Backlog();
  const fullness = 100_000_000;
  backlog.add(fullness);
  const started = [];
  const request = async (name, isUrgent) => {
    await backlog.room(isUrgent);
    // Its body arrives only after the others of its round have started.
    if (started.push(name) === 1) setTimeout(() => backlog.add(fullness), 0);
  };
  const all = Promise.all([...Array.from({ length: 40 }, (_, n) => request(n)), request('urgent', true)]);
  backlog.add(-fullness);
  await expect.poll(() => backlog.isFull).toBe(true);
  await sleep(300);
  expect(started.length).toBeLessThanOrEqual(8);
  backlog.add(-fullness);
  await all;
  expect(started.indexOf('urgent')).toBeLessThan(16);
});
