import type { FetchSettings } from '../activities/fetch/fetcher.ts';
import type { ValidateSettings } from '../activities/validate/validate-response.ts';

export interface WorkerSettings {
  fetch: FetchSettings;
  validate: ValidateSettings;
  /** The wait before each further attempt at a deferred site. */
  retryDelaysMs: number[];
}
