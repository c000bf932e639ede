import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/global-setup.ts',
    // Generous on purpose: no test measures time, and many start real servers on a small machine.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 90_000, interval: 200 } },
    // Most of the time goes in waiting for servers and timeouts, not in computing.
    maxWorkers: 4,
    // Each file would otherwise load the same libraries again.
    isolate: false,
    setupFiles: 'test/support/each-file.ts',
  },
});
