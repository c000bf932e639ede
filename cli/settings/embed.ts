import type { EmbedSettings } from '../../activities/embed/activities.ts';

export const readEmbedSettings = (): EmbedSettings => ({});
