import type { Page } from '../convert/page.ts';
import type { Kind, Topic } from './describe/vocabulary.ts';
import type { Evidence } from './evidence/evidence.ts';

/** A page to classify. */
export interface Subject<Made = Page> {
  /** Where redirects ended. */
  url: string;
  page: Made;
  evidence?: Evidence[];
}

/** What the LLM says of a page. A weak model may leave out all but `personal`. */
export interface Opinion {
  personal: boolean;
  kind?: Kind;
  topics?: Topic[];
  adult?: boolean;
  summary?: string;
  /** How glad a reader would be to find it, from 1 to 3. */
  rating?: number;
}

export interface Verdict {
  personal: boolean;
  /** The probability that the page is a personal site. */
  score: number;
  /** The step that gave the verdict, and its version. */
  by: string;
  opinion?: Opinion;
}

/** The LLM gives no probability, so its answer counts as certain. The step is `simhash` if it was on a near-duplicate. */
export function verdictOf(opinion: Opinion, step: 'llm' | 'simhash', judge: string): Verdict {
  return { personal: opinion.personal, score: Number(opinion.personal), by: `${step}:${judge}`, opinion };
}
