import type { ClassifySettings } from '../../activities/classify/settings.ts';

export const readClassifySettings = (): ClassifySettings => ({});
