import { Context } from '@temporalio/activity';
import type { Db } from '../../db/database.ts';
import type { HarvestPlan, MethodState, StepResult } from '../../workflows/harvest-types.ts';
import type { Crawl } from '../../workflows/types.ts';
import { withHeartbeat } from '../runtime/heartbeat.ts';
import { createListActivities, type ListActivities } from './list.ts';
import type { SourceSettings } from './settings.ts';
import { planHarvest, takeStep } from './step.ts';

export type { SourceSettings };

export interface SourceActivities extends ListActivities {
  planHarvest(crawl: Crawl): Promise<HarvestPlan>;
  /** Reads pages of one method for some seconds, and adds their links to the crawl as it goes. */
  harvestStep(crawl: Crawl, method: string, state: MethodState): Promise<StepResult>;
}

export const createSourceActivities = (db: Db, settings: SourceSettings): SourceActivities => ({
  ...createListActivities(db),

  planHarvest: (crawl) => withHeartbeat(() => planHarvest(db, settings, crawl)),

  harvestStep(crawl, method, state) {
    const signal = Context.current().cancellationSignal;
    return withHeartbeat(() => takeStep({ db, settings, crawl, method, signal }, state)).catch((error) => {
      signal.throwIfAborted();
      throw error;
    });
  },
});
