import type { Db } from '../../../db/database.ts';
import type { ClassifySettings } from '../settings.ts';

export const createLlmActivities = (_db: Db, _settings: ClassifySettings): object => ({ async judgePages() {} });
