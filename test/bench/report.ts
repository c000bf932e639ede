export const range = (count: number) => Array.from({ length: count }, (_, n) => n);

export const percent = (share: number) => `${Math.round(100 * share)}%`;

/** The value below which `share` of them lie. */
export const quantile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
