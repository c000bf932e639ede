// Has the Temporal SDK download the CLI that it was tested with, to the path on the command line. The SDK does that only
// on the way to starting a server, which also shows that the program runs here.
import { mkdirSync, readdirSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { TestWorkflowEnvironment } from '@temporalio/testing';
import { Runtime } from '@temporalio/worker';

const path = process.argv[2] as string;
const downloadDir = dirname(path);
mkdirSync(downloadDir, { recursive: true });
// The SDK would otherwise catch Ctrl-C, and download on.
Runtime.install({ shutdownSignals: [] });

try {
  const trial = await TestWorkflowEnvironment.createLocal({
    server: { executable: { type: 'cached-download', downloadDir }, startupTimeout: '2 minutes' },
  });
  await trial.teardown();
  const [downloaded = ''] = readdirSync(downloadDir);
  renameSync(join(downloadDir, downloaded), path);
} catch (error) {
  console.error((error as Error).message);
  console.error('Check the network and HTTPS_PROXY; or put temporal or micromamba on PATH, or set TEMPORAL_ADDRESS.');
  process.exitCode = 1;
}
