export function chunksOf<T>(items: readonly T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, n) => items.slice(n * size, (n + 1) * size));
}

/** Each chunk has at most `size` items, which weigh at most `weight` together unless one alone is heavier. */
export function chunksByWeight<T>(
  items: readonly T[],
  weigh: (item: T) => number,
  weight: number,
  size = Number.POSITIVE_INFINITY,
): T[][] {
  const chunks: T[][] = [];
  let sum = 0;
  for (const item of items) {
    const last = chunks.at(-1);
    sum += weigh(item);
    if (last && sum <= weight && last.length < size) last.push(item);
    else {
      chunks.push([item]);
      sum = weigh(item);
    }
  }
  return chunks;
}
