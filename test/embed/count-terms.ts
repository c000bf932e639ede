// Writes the built-in embedding's table of common terms, from a corpus's training pages.
// node test/embed/count-terms.ts CORPUS
import { writeFileSync } from 'node:fs';
import { examplesOf, readCorpus } from '../../activities/classify/model/corpus.ts';
import { termsOf } from '../../activities/embed/terms.ts';

const MIN_PAGES = 8;

const examples = examplesOf((await readCorpus(process.argv[2])).filter(({ split }) => split === 'train'));
const counts = new Map();
for (const { page } of examples) {
  for (const term of new Set(termsOf(`${page.title} ${page.description} ${page.text}`))) {
    counts.set(term, (counts.get(term) ?? 0) + 1);
  }
}
const pagesWith = Object.fromEntries([...counts].filter(([, count]) => count >= MIN_PAGES).sort());
const file = new URL('../../activities/embed/common-terms.json', import.meta.url);
writeFileSync(file, `${JSON.stringify({ pages: examples.length, pagesWith }, null, 2)}\n`);
