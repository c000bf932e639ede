export const wordSet = (list: string): Set<string> => new Set(list.trim().split(/\s+/));
