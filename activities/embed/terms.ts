// A pair of ideographs stands for a word, in scripts that put no spaces between them.
const TERM = /(?=([\u3040-\u30ff\u3400-\u9fff]{2})).|[^\P{L}\u3040-\u30ff\u3400-\u9fff]{2,30}/gu;
// Cutting words short is a crude stemmer, but one that works in any language.
const STEM_LENGTH = 6;

export function termsOf(text: string): string[] {
  return Array.from(
    text.toLowerCase().matchAll(TERM),
    ([word, pair]) => pair ?? word.replace(/(?<=..[^s])s$/, '').slice(0, STEM_LENGTH),
  );
}
