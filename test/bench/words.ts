/** Numbers in [0, 1) that are the same for the same seed. */
export function seeded(seed: number) {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

/** A different pronounceable word for each number. */
export function wordOf(n: number): string {
  const syllable = 'bdfgklmnprtv'[n % 12] + 'aiou'[Math.floor(n / 12) % 4];
  return n < 48 ? syllable : wordOf(Math.floor(n / 48)) + syllable;
}
