import type { SourceSettings } from '../../activities/sources/activities.ts';

export const readSourceSettings = (): SourceSettings => ({});
