import { UNSPACED } from '../words.ts';

const WORD = /[a-zß-öø-ӿ]+/g;

/** A text in lower case, cut into words once for all the lexicons that read it. */
export interface Words {
  list: string[];
  /** The whole text, if it has a script that does not set words apart. */
  unspaced: string;
}

export function wordsOf(text: string): Words {
  const lower = text.toLowerCase();
  return { list: lower.match(WORD) ?? [], unspaced: UNSPACED.test(lower) ? lower : '' };
}

/** Terms that point to labels. `two-words` stands for two words in a row. */
export class Lexicon<Label extends string> {
  readonly #labels = new Map<string, Label>();
  readonly #firstWords = new Set<string>();
  /** Terms, and the first words of pairs. */
  readonly #openers = new Set<string>();
  readonly #unspaced: string[] = [];
  readonly #ignored: Set<string>;

  /** The second word of an `ignored` pair does not count there. */
  constructor(termsByLabel: Partial<Record<Label, string>>, ignored = '') {
    this.#ignored = new Set(ignored.split(/\s+/));
    for (const [label, terms] of Object.entries(termsByLabel) as [Label, string][]) {
      for (const term of terms.split(/\s+/)) {
        this.#labels.set(term, label);
        this.#openers.add(term.split('-')[0] as string);
        if (term.includes('-')) this.#firstWords.add(term.slice(0, term.indexOf('-')));
        if (UNSPACED.test(term)) this.#unspaced.push(term);
      }
    }
  }

  /** A point for each term in the body, another if it comes again, and two for each in the headline. */
  score(headline: Words, body: Words): Map<Label, number> {
    const scores = new Map<Label, number>();
    const add = (term: string, points: number): void => {
      const label = this.#labels.get(term) as Label;
      scores.set(label, (scores.get(label) ?? 0) + points);
    };
    for (const term of this.#count(headline).keys()) add(term, 2);
    for (const [term, count] of this.#count(body)) add(term, Math.min(count, 2));
    return scores;
  }

  #count({ list, unspaced }: Words): Map<string, number> {
    const counts = new Map<string, number>();
    for (let i = 0; i < list.length; i++) {
      const word = list[i] as string;
      if (!this.#openers.has(word)) continue;
      const pair = this.#firstWords.has(word) ? `${word}-${list[i + 1]}` : '';
      const term = pair && this.#labels.has(pair) ? pair : word;
      if (this.#labels.has(term) && !this.#ignored.has(`${list[i - 1]}-${word}`))
        counts.set(term, (counts.get(term) ?? 0) + 1);
    }
    if (unspaced === '') return counts;
    for (const term of this.#unspaced) if (unspaced.includes(term)) counts.set(term, unspaced.split(term).length - 1);
    return counts;
  }
}

/** The labels with at least `least` points, best first. */
export function ranked<Label>(scores: Map<Label, number>, least: number): Label[] {
  const enough = [...scores].filter(([, points]) => points >= least);
  return enough.sort(([, a], [, b]) => b - a).map(([label]) => label);
}
