import { createHash } from 'node:crypto';

/** Made-up words, the same for the same seed and unlike those of any other. */
export function prose(seed: string, words = 80) {
  const bytes = createHash('shake256', { outputLength: words * 5 })
    .update(seed)
    .digest();
  return Array.from(bytes, (byte, i) => String.fromCharCode(97 + (byte % 26)) + (i % 5 === 4 ? ' ' : '')).join('');
}
