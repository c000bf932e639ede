import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';
import { prepareCheckout } from '../../cli/launcher/checkout.js';
import { provide } from '../../cli/launcher/programs.js';
import { leaseService } from '../../cli/services/embedded.ts';
import { postgresUrl } from '../../cli/services/password.ts';
import { POSTGRES, TEMPORAL } from '../../cli/services/programs.ts';
import { provideChromium } from './chromium.ts';

declare module 'vitest' {
  interface ProvidedContext {
    postgresUrl: string;
    chromium: string;
  }
}

/** Fetches what the tests need, and starts one Postgres in which they can make databases. */
export default async function setup(project: TestProject) {
  await prepareCheckout();
  await provide(TEMPORAL);
  await provide(POSTGRES);
  project.provide('chromium', await provideChromium());

  const dataFolder = mkdtempSync(join(tmpdir(), 'homescroll-test-'));
  const postgres = await leaseService(dataFolder, { service: 'postgres' });
  project.provide('postgresUrl', postgresUrl(dataFolder, postgres.ports[0]));
  return async () => {
    await postgres[Symbol.asyncDispose]();
    rmSync(dataFolder, { recursive: true });
  };
}
