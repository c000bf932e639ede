import type { ClassifySettings } from '../activities/classify/settings.ts';
import type { EmbedSettings } from '../activities/embed/activities.ts';
import type { FetchSettings } from '../activities/fetch/fetcher.ts';
import type { SourceSettings } from '../activities/sources/activities.ts';
import type { ValidateSettings } from '../activities/validate/validate-response.ts';

export interface WorkerSettings {
  fetch: FetchSettings;
  validate: ValidateSettings;
  sources: SourceSettings;
  classify: ClassifySettings;
  embed: EmbedSettings;
  /** The wait before each further attempt at a deferred site. */
  retryDelaysMs: number[];
}
