// The median quality of personal pages in cross-validation, by delight and by kind: node test/quality/bench-kinds.ts CORPUS
import { readCorpus } from '../../activities/classify/model/corpus.ts';
import { gradedPages } from '../../activities/quality/evaluate.ts';
import { crossValidate } from '../../activities/quality/train.ts';
import { quantile } from '../bench/report.ts';

const corpus = (await readCorpus(process.argv[2])).filter(({ split }) => split === 'train');
const graded = gradedPages(corpus);
const qualities = crossValidate(graded);
const sources = corpus.filter(
  (it) => it.conversion.kind === 'page' && !it.isBorderline && (it.delight || !it.personal),
);
const pages = graded.map(({ grade }, n) => ({ grade, kind: sources[n].kind, quality: qualities[n] }));

const table = {};
for (const nameOf of [({ grade }) => `delight ${grade}`, ({ kind }) => kind]) {
  for (const [name, part] of Map.groupBy(
    pages.filter(({ grade }) => grade > 0),
    nameOf,
  )) {
    const values = part.map(({ quality }) => quality);
    table[name] = { pages: part.length, median: +quantile(values, 0.5).toFixed(2) };
  }
}
console.table(table);
