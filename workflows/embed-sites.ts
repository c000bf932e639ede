import { continueAsNew, isCancellation, log, proxyActivities, setCurrentDetails, sleep } from '@temporalio/workflow';
import type { EmbedActivities } from '../activities/embed/activities.ts';
import { causeOf } from './failures.ts';

const SHIFT_MS = 60_000;
const SHIFTS_PER_RUN = 200;

const { embedQueued } = proxyActivities<EmbedActivities>({
  heartbeatTimeout: '10s',
  startToCloseTimeout: '1h',
  // Enough to ride out a restart. A failure that lasts is shown by the workflow, which then asks far less often.
  retry: { initialInterval: '1s', maximumAttempts: 3 },
});

/** Gives every site with text a vector, for as long as sites keep coming. There is one, which `up` starts. */
export async function embedSites(embedded = 0, shiftsPerRun = SHIFTS_PER_RUN): Promise<void> {
  for (let shifts = 0; shifts < shiftsPerRun; shifts++) {
    try {
      const shift = await embedQueued(SHIFT_MS);
      if (shift.state === 'off') return;
      if (shift.state === 'working') {
        embedded += shift.embedded;
        setCurrentDetails(`${embedded} sites embedded, now by \`${shift.model}\`.`);
        continue;
      }
      setCurrentDetails('Waiting for pgvector 0.8 or later to be installed in the database.');
    } catch (error) {
      if (isCancellation(error)) throw error;
      // Such as a bad key or no credit. The sites stay queued.
      log.warn(`Embedding failed, and will be tried again in a minute: ${causeOf(error)}`);
      setCurrentDetails(`Waiting after a failure: ${causeOf(error)}`);
    }
    await sleep('1 minute');
  }
  await continueAsNew<typeof embedSites>(embedded, shiftsPerRun);
}
