// The built-in model's cross-validated figures on the first corpus, in all and by language and kind.
// node test/classify/bench-folds.ts CORPUS...
import { examplesOf, readCorpora } from '../../activities/classify/model/corpus.ts';
import { measure } from '../../activities/classify/model/metrics.ts';
import { trainAndValidate } from '../../activities/classify/model/train.ts';
import { percent } from '../../cli/output/terminal.ts';

const FEWEST_SHOWN = 9;
const corpora = process.argv.slice(2);
const pages = (await readCorpora(corpora)).filter((it) => it.split === 'train' && it.conversion.kind === 'page');
const { weights, heldOut } = trainAndValidate(examplesOf(pages));
const scored = pages
  .filter(({ isBorderline }) => !isBorderline)
  .map((page, n) => ({ ...page, ...heldOut[n] }))
  .filter(({ corpus }) => corpus === corpora[0]);

const labelOf = ({ personal }) => (personal ? 'personal' : 'other');
const languageOf = ({ language }) => (language === 'en' ? 'English' : 'not English');
const table = {};
for (const nameOf of [
  () => 'all',
  languageOf,
  (page) => `${labelOf(page)}: ${languageOf(page)}`,
  (page) => `${labelOf(page)}: ${page.kind}`,
]) {
  for (const [name, part] of Map.groupBy(scored, nameOf)) {
    const { count, ...shares } = measure(part, weights.sure);
    const percents = Object.entries(shares).map(([figure, share]) => [figure, percent(share)]);
    if (count >= FEWEST_SHOWN) table[name] = { count, ...Object.fromEntries(percents) };
  }
}
console.table(table);
