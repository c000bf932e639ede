import { expect, test } from 'vitest';
import { GuardedPool } from '../../activities/runtime/guarded-pool.ts';

function createPool(file: string, onTestFinished) {
  const module = new URL(`./fixtures/${file}`, import.meta.url);
  const pool = new GuardedPool({ module, threads: 1, concurrency: 40, hangMs: 3_000 });
  onTestFinished(() => pool.close());
  return pool;
}

test.concurrent.for(['throws', 'exits', 'spins'])(
  'a task that %s is blamed, and none beside it',
  async (culprit, { onTestFinished }) => {
    const pool = createPool('tasks.ts', onTestFinished);
    const names = Array.from({ length: 50 }, (_, n) => (n === 20 ? culprit : `page ${n}`));
    const results = await Promise.all(names.map((name) => pool.run('handle', name)));
    expect(results).toMatchObject(
      names.map((name) => (name === culprit ? { kind: 'rejected', reason: 'crashed' } : name)),
    );
    expect(await pool.run('handle', 'later')).toBe('later');
  },
);

test('a pool that cannot run anything blames no task', async ({ onTestFinished }) => {
  await expect(createPool('missing.ts', onTestFinished).run('handle', 'page')).rejects.toThrow(/missing/);
});
