/** A share of nothing is NaN. */
export const percent = (share: number): string => (Number.isNaN(share) ? 'n/a' : `${(share * 100).toFixed(1)}%`);
