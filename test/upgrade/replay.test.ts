// A crawl that is open during an upgrade goes on only if the new code makes the same decisions as the old.
import { join } from 'node:path';
import { Worker } from '@temporalio/worker';
import { expect, test } from 'vitest';
import { root } from '../../cli/launcher/checkout.js';
import * as workflows from '../../workflows/index.ts';
import { type SavedRun, savedRuns, savedSets } from './saved.ts';
import '../support/quiet-sdk.ts';

async function failuresOf(runs: SavedRun[]) {
  const workflowBundle = { codePath: join(root, 'dist/workflow-bundle.js') };
  const results = await Array.fromAsync(Worker.runReplayHistories({ workflowBundle }, runs));
  expect(results).toHaveLength(runs.length);
  return results.flatMap(({ workflowId, error }) => (error ? `${workflowId}: ${error.message}` : []));
}

test('every workflow has a saved history (npm run fixtures saves them)', () => {
  const saved = savedSets().flatMap((set) => savedRuns(set).map(({ type }) => type));
  expect(Object.keys(workflows).filter((type) => !saved.includes(type))).toEqual([]);
});

test.for(savedSets())('the histories of %s replay', async (set) => {
  expect(await failuresOf(savedRuns(set))).toEqual([]);
});

test('a history that went another way does not', async () => {
  const run = savedRuns(savedSets()[0]).find(({ type }) => type === 'checkOwner');
  const altered = JSON.parse(JSON.stringify(run).replace('"readOwnerWord"', '"somethingElse"'));
  expect(await failuresOf([altered])).toEqual([expect.stringMatching(/Nondeterminism.*somethingElse/)]);
});
