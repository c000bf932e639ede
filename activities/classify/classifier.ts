import type { Page } from '../convert/page.ts';
import { shippedModel } from './model/model.ts';

export interface Verdict {
  personal: boolean;
  /** The probability that the page is a personal site. */
  score: number;
  /** The step that gave the verdict, and its version. */
  by: string;
}

export function classifyPage(page: Page): Verdict {
  const model = shippedModel();
  const score = model.score(page);
  return { personal: score >= 0.5, score, by: `model:${model.version}` };
}
