import { long, quick } from './activities.ts';
import type { Harvest } from './harvest-types.ts';
import type { JobContext } from './job.ts';

export const initialHarvest = (): Harvest => ({ done: false, found: 0, badRows: 0, badRowSamples: [] });

/** Brings the source's candidates into the crawl, keeping its place in `state.harvest`. */
export async function harvest({ crawl, state }: JobContext): Promise<void> {
  state.harvest = await long(`Load ${crawl.label}`).loadList(crawl);
  if (crawl.upload) await quick('Delete the uploaded list').deleteUpload(crawl.upload.id);
}
