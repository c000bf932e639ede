import { writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { CorpusError, examplesOf, readCorpus } from '../../activities/classify/model/corpus.ts';
import { measure } from '../../activities/classify/model/metrics.ts';
import { loadModel, SHIPPED_WEIGHTS, type Weights } from '../../activities/classify/model/model.ts';
import { crossValidate, type Example, TrainingError, trainModel } from '../../activities/classify/model/train.ts';
import { UserError } from '../launcher/user-error.js';

const percent = (share: number): string => (Number.isNaN(share) ? 'n/a' : `${(share * 100).toFixed(1)}%`);

/** Rebuilds the built-in model from the `train` split of a corpus. */
export async function train(corpus: string, options: { output?: string }): Promise<void> {
  const { examples, weights } = await learnFrom(corpus);
  const output = options.output ?? fileURLToPath(SHIPPED_WEIGHTS);
  await writeFile(output, `${JSON.stringify(weights, null, 1)}\n`).catch((error: NodeJS.ErrnoException) => {
    throw new UserError(`Cannot write ${output} (${error.code}); name another file with --output.`);
  });

  const { below, above } = weights.sure;
  const { accuracy, precision, recall, settled, settledAccuracy } = measure(crossValidate(examples), weights.sure);
  console.log(`Trained model ${loadModel(weights).version} on ${examples.length} pages and wrote it to ${output}.`);
  console.log(
    `Cross-validated: accuracy ${percent(accuracy)}, precision ${percent(precision)}, recall ${percent(recall)}.`,
  );
  console.log(
    `Scores under ${below} or over ${above} settle ${percent(settled)} of pages, ${percent(settledAccuracy)} of them rightly.`,
  );
}

async function learnFrom(corpus: string): Promise<{ examples: Example[]; weights: Weights }> {
  try {
    const examples = examplesOf((await readCorpus(corpus)).filter(({ split }) => split === 'train'));
    return { examples, weights: trainModel(examples) };
  } catch (error) {
    throw error instanceof CorpusError || error instanceof TrainingError ? new UserError(error.message) : error;
  }
}
