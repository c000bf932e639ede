import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Connection } from '@temporalio/client';
import { expect, onTestFinished, test } from 'vitest';
import { root } from '../../cli/launcher/checkout.js';
import { provide } from '../../cli/launcher/programs.js';
import { TEMPORAL } from '../../cli/services/programs.ts';
import { createHomescroll } from '../support/homescroll.ts';
import { start } from '../support/processes.ts';
import { sharedServices, sharedTemporal } from '../support/services.ts';

const DAY = 86_400;

async function retentionAt(address: string) {
  const connection = await Connection.connect({ address });
  onTestFinished(() => connection.close());
  const { workflowService } = connection;
  return {
    days: async (namespace) =>
      Number((await workflowService.describeNamespace({ namespace })).config.workflowExecutionRetentionTtl.seconds) /
      DAY,
    set: (namespace, days) =>
      workflowService.updateNamespace({
        namespace,
        config: { workflowExecutionRetentionTtl: { seconds: days * DAY } },
      }),
  };
}

test("a data folder's Temporal keeps history for at least 30 days, and an outside one is left alone", async () => {
  const homescroll = createHomescroll();
  onTestFinished(homescroll.dispose);
  const own = await retentionAt((await homescroll.up()).address);
  expect(await own.days('default')).toBe(30);
  for (const [before, after] of [
    [1, 30],
    [90, 90],
  ]) {
    await own.set('default', before);
    await homescroll.json(['status', '--json']);
    expect(await own.days('default')).toBe(after);
  }

  const env = await sharedServices();
  await homescroll.json(['status', '--json'], { env });
  expect(await (await retentionAt(env.TEMPORAL_ADDRESS)).days(env.TEMPORAL_NAMESPACE)).toBe(1);
});

test("Compose's job makes a namespace that keeps 30 days, and lengthens but never shortens one that exists", async () => {
  const { TEMPORAL_ADDRESS, TEMPORAL_NAMESPACE } = await sharedTemporal();
  const namespace = `${TEMPORAL_NAMESPACE}-compose`;
  const [, script] = /temporal-namespace:\n.*\n +command:\n +- \|\n([\s\S]*?)\n {4}environment/.exec(
    readFileSync(join(root, 'docker-compose.yml'), 'utf8'),
  );
  const command = script.replaceAll('$$', '$').replaceAll('--namespace default', `--namespace ${namespace}`);
  const env = {
    TEMPORAL_ADDRESS,
    HOME: process.env.HOME,
    PATH: `${dirname(await provide(TEMPORAL))}:${process.env.PATH}`,
  };
  const retention = await retentionAt(TEMPORAL_ADDRESS);

  for (const [before, after] of [
    [undefined, 30],
    [3, 30],
    [90, 90],
  ]) {
    if (before) await retention.set(namespace, before);
    expect(await start('sh', ['-ec', command], { env }).ended).toMatchObject({ code: 0 });
    expect(await retention.days(namespace)).toBe(after);
  }
});
