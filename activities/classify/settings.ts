export type ClassifySettings = Record<string, never>;
