import type { Db } from '../../db/database.ts';
import { createListActivities, type ListActivities } from './list.ts';

export type SourceSettings = Record<string, never>;

export type SourceActivities = ListActivities;

export const createSourceActivities = (db: Db, _settings: SourceSettings): SourceActivities => createListActivities(db);
