import type { Client } from '@temporalio/client';

const DEADLINE_MS = 2_000;

/** Throws unless Temporal answers promptly, and knows our namespace. */
export async function checkTemporal(client: Client): Promise<void> {
  const { namespace } = client.options;
  await client.withDeadline(Date.now() + DEADLINE_MS, () => client.workflowService.describeNamespace({ namespace }));
}
