// How often the built-in embedding's neighbours share a corpus page's kind, beside chance.
// node test/embed/bench-kinds.ts CORPUS
import { readCorpus } from '../../activities/classify/model/corpus.ts';
import { hashedVector } from '../../activities/embed/hashed.ts';

const NEIGHBOURS = 5;

const pages = (await readCorpus(process.argv[2])).filter((it) => it.personal && it.conversion.kind === 'page');
const began = performance.now();
const sites = pages.map((it) => ({ ...it, vector: hashedVector(it.conversion.page) })).filter(({ vector }) => vector);
console.log(`${sites.length} personal pages, ${((performance.now() - began) / pages.length).toFixed(2)} ms each`);

const dot = (a, b) => a.reduce((sum, value, place) => sum + value * b[place], 0);
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const shares = sites
  .filter(({ split }) => split === 'test')
  .map((site) => {
    // Pages made from one template would match on its words alone.
    const others = sites.filter((it) => it !== site && (!it.group || it.group !== site.group));
    const ranked = others.map((it) => ({ ...it, closeness: dot(it.vector, site.vector) }));
    ranked.sort((a, b) => b.closeness - a.closeness);
    const alike = (list) => mean(list.map(({ kind }) => Number(kind === site.kind)));
    return { nearest: alike(ranked.slice(0, NEIGHBOURS)), chance: alike(others) };
  });
const percent = (name) => `${(100 * mean(shares.map((it) => it[name]))).toFixed(0)}%`;
console.log(
  `${shares.length} held-out pages: ${percent('nearest')} of ${NEIGHBOURS} nearest share the kind; chance is ${percent('chance')}`,
);
