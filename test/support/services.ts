import { randomUUID } from 'node:crypto';
import { Connection } from '@temporalio/client';
import { inject } from 'vitest';
import { migratedDatabaseUrl } from './database.ts';

/** The settings for a new namespace in the Temporal that all tests share. */
export async function sharedTemporal() {
  const [address, namespace] = [inject('temporalAddress'), `test-${randomUUID()}`];
  const connection = await Connection.connect({ address });
  await connection.workflowService.registerNamespace({
    namespace,
    workflowExecutionRetentionPeriod: { seconds: 86_400 },
  });
  await connection.close();
  return { TEMPORAL_ADDRESS: address, TEMPORAL_NAMESPACE: namespace };
}

/** For a test that is not about a data folder's own services, which take seconds to start. */
export const sharedServices = async () => ({ DATABASE_URL: await migratedDatabaseUrl(), ...(await sharedTemporal()) });
