import type { Db } from '../../db/database.ts';

export type EmbedSettings = Record<string, never>;

export const createEmbedActivities = (_db: Db, _settings: EmbedSettings): object => ({});
