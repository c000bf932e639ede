import type { ClassifyActivities } from './classify/activities.ts';
import type { ConvertActivities } from './convert/activities.ts';
import type { CrawlActivities } from './crawl/activities.ts';
import type { FetchActivities } from './fetch/activities.ts';
import type { OwnerActivities } from './owners/activities.ts';
import type { PruneActivities } from './prune/activities.ts';
import type { RecheckActivities } from './recheck/activities.ts';
import type { SourceActivities } from './sources/activities.ts';
import type { ValidateActivities } from './validate/activities.ts';

/** These heartbeat. */
export type LongActivities = SourceActivities &
  FetchActivities &
  ValidateActivities &
  ConvertActivities &
  ClassifyActivities &
  RecheckActivities &
  OwnerActivities &
  PruneActivities;

export type QuickActivities = CrawlActivities;
