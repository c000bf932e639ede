// Which pages the built-in model may settle, and which need the LLM.
import { hash } from 'node:crypto';
import type { Db } from '../../db/connection/database.ts';
import { readAdopted } from '../../db/llm/trainings.ts';
import { type Agreement, readAgreement } from '../../db/llm/verdicts.ts';
import { withEvidence } from './evidence/evidence.ts';
import { judgeOf } from './llm/prompt.ts';
import { isOutdated, loadModel, type Model, type ModelInput, shippedModel, type Weights } from './model/model.ts';
import type { LlmSettings } from './settings.ts';
import type { Subject, Verdict } from './verdict.ts';

/**
 * Ranges of the built-in model's score. A band is trusted, so that the model settles its pages, once the LLM has agreed
 * on enough of them (the audit). Scores from 0.1 to 0.9 are in no band, and go to the LLM. Those that
 * evidence takes out of that range are `lowered` or `raised`, which earn their trust apart from the model's own bands.
 */
export const BANDS = ['surely-not', 'likely-not', 'likely', 'surely', 'lowered', 'raised'] as const;
type Band = (typeof BANDS)[number];

export function bandOf(score: number): Band | undefined {
  if (score < 0.1) return score < 0.02 ? 'surely-not' : 'likely-not';
  if (score > 0.9) return score > 0.98 ? 'surely' : 'likely';
  return undefined;
}

export const MIN_AUDITED = 50;
// The latest verdicts of a band that count. Few enough that a change of source is noticed after a handful of disagreements.
const AUDIT_WINDOW = 200;

export interface Policy {
  model: Model;
  /** Absent when there is no LLM to ask. */
  audit?: { trusted: readonly string[]; share: number };
}

export interface Triage {
  /** The built-in model's, with any evidence. */
  verdict: Verdict;
  band?: Band;
  needsLlm: boolean;
  /** How many pages like it this one stands for, if it goes to the LLM. */
  weight: number;
}

export function triage({ url, page, evidence = [] }: Subject<ModelInput>, { model, audit }: Policy): Triage {
  let score = model.score(page);
  let band = bandOf(score);
  let by = `model:${model.version}`;
  if (!band && evidence.length > 0) {
    score = withEvidence(score, evidence);
    band = bandOf(score) && (score > 0.5 ? 'raised' : 'lowered');
    by = [by, ...evidence].join('+');
  }
  const verdict = { personal: score >= 0.5, score, by };
  if (!audit) return { verdict, band, needsLlm: false, weight: 1 };
  if (!band || !audit.trusted.includes(band)) return { verdict, band, needsLlm: true, weight: 1 };
  // Audit pages are chosen by hash, so that a page which is triaged again in the LLM's queue gets the same choice.
  const draw = hash('sha256', url, 'buffer').readUInt32BE() / 2 ** 32;
  return { verdict, band, needsLlm: draw < audit.share, weight: 1 / audit.share };
}

/** With no database there is no audit to go by, so every band is taken on trust, except in the `llm-only` mode. */
export function withoutAudit(model: Model, llm?: Pick<LlmSettings, 'auditShare'>): Policy {
  return { model, audit: llm && { trusted: llm.auditShare < 1 ? BANDS : [], share: 0 } };
}

/** Reads the model in use and its trusted bands from Postgres, so that all workers act alike. */
export class Policies {
  readonly #db: Db;
  readonly #llm: LlmSettings | undefined;
  #adopted: { id: number; model: Model } | undefined;

  constructor(db: Db, llm?: LlmSettings) {
    this.#db = db;
    this.#llm = llm;
  }

  async current(): Promise<Policy> {
    const llm = this.#llm;
    const model = await this.#model();
    if (!llm) return { model };
    const trusted = (await this.agreement(model))
      .filter(({ audited, agreed }) => audited >= MIN_AUDITED && agreed / audited >= llm.minAgreement)
      .map(({ band }) => band);
    return { model, audit: { trusted, share: llm.auditShare } };
  }

  /** How each band has done in the audit so far. */
  async agreement(model?: Model): Promise<Agreement[]> {
    if (!this.#llm) return [];
    const { version } = model ?? (await this.#model());
    return readAgreement(this.#db, { model: version, judge: judgeOf(this.#llm), bands: BANDS, latest: AUDIT_WINDOW });
  }

  async #model(): Promise<Model> {
    const known = this.#adopted;
    const latest = await readAdopted<Weights>(this.#db, known?.id);
    const modelOf = (weights: Weights): Model => (isOutdated(weights) ? shippedModel() : loadModel(weights));
    this.#adopted = latest?.weights ? { id: latest.id, model: modelOf(latest.weights) } : latest && known;
    return this.#adopted?.model ?? shippedModel();
  }
}
