const UNSPACED = /[\u3040-\u30ff\u3400-\u9fff]/;
const WORD = /\p{L}{2,30}/gu;
// A pair of ideographs stands for a word, in scripts that put no spaces between them.
const TERM = /(?=([\u3040-\u30ff\u3400-\u9fff]{2})).|[^\P{L}\u3040-\u30ff\u3400-\u9fff]{2,30}/gu;
// Cutting words short is a crude stemmer, but one that works in any language.
const STEM_LENGTH = 6;

export function termsOf(text: string): string[] {
  const lower = text.toLowerCase();
  if (!UNSPACED.test(lower)) return (lower.match(WORD) ?? []).map(stemOf);
  return Array.from(lower.matchAll(TERM), ([word, pair]) => pair ?? stemOf(word));
}

function stemOf(word: string): string {
  if (word.length > STEM_LENGTH) return word.slice(0, STEM_LENGTH);
  return word.length > 3 && word.endsWith('s') && !word.endsWith('ss') ? word.slice(0, -1) : word;
}
