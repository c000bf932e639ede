import { eld } from 'eld/extrasmall';
import type { Page } from '../../convert/page.ts';
import { UNSPACED } from '../words.ts';

const SAMPLE_LENGTH = 600;
// A theme's `lang="en"` is often wrong, but a few words, or a list of names, are no better evidence.
const LETTERS_TO_GUESS = 20;
const LETTERS_TO_OVERRULE = 80;
const LETTERS_OF_SENTENCES = 40;
const LEAD_TO_OVERRULE = 1.15;

const NAMES = new Intl.DisplayNames('en', { type: 'language', fallback: 'none' });
const COUNTRIES = new Intl.DisplayNames('en', { type: 'region', fallback: 'none' });
const DETECTABLE = new Set<string>(Object.values(eld.info().Languages));
const COMMON_MISTAKES: Record<string, string> = { jp: 'ja', cn: 'zh', kr: 'ko', ua: 'uk', cz: 'cs' };
/** Readers would look for these under one name. */
const VARIETIES: Record<string, string> = { nb: 'no', nn: 'no', fil: 'tl' };
const NO_LANGUAGE = new Set(['und', 'zxx', 'mul', 'mis']);
/** A character of these scripts says as much as several letters. */
const DENSE = new RegExp(UNSPACED, 'g');
const ONLY_ENGLISH = / (?:the|and|with|that|this|from|about|have|you|your|which|are|of|to|for|my|it)(?= )/g;
/** Of the hundred or so words in a sample. */
const ENGLISH_WORDS = 10;
const OTHER_SCRIPT = /[\u00c0-\u1fff\u3000-\ud7ff]/;
const SENTENCE = /^(?=.{30}).*(?:[.!?:]$|[.!?] )/;

/** A primary subtag: the declared one, unless the text is plainly in another language. */
export function languageOf({ declaredLanguage, description, text }: Page): string | undefined {
  const declared = canonical(declaredLanguage);
  const sample = sampleOf(text) || description;
  if ((declared ?? 'en') === 'en' && isPlainlyEnglish(sample)) return 'en';
  if (declared && !DETECTABLE.has(declared)) {
    // The detector cannot confirm a rare language. But `se` is also Sweden, and is far more often meant so.
    const ofCountry = languageOfCountry(declared);
    return ofCountry && detect(sample, undefined) === ofCountry ? ofCountry : declared;
  }

  const detected = detect(sample, declared);
  const lines = sample.split('\n');
  if (detected === declared || lines.filter((line) => !SENTENCE.test(line)).length < 0.8 * lines.length)
    return detected;
  // The sample is a list, perhaps of foreign places or records. The sentences that lead up to it are better evidence.
  const before = text.slice(0, text.indexOf(sample) + SAMPLE_LENGTH / 2).split('\n');
  const sentences = before
    .filter((line) => SENTENCE.test(line))
    .join('\n')
    .slice(0, SAMPLE_LENGTH);
  const ofSentences = lettersIn(sentences) >= LETTERS_OF_SENTENCES ? detect(sentences, undefined) : undefined;
  return ofSentences && (!declared || ofSentences === declared) && !UNSPACED.test(sample) ? ofSentences : detected;
}

/** This spares most English pages the detector, which is the dearest part of describing a site. */
const isPlainlyEnglish = (sample: string): boolean =>
  (sample.match(ONLY_ENGLISH)?.length ?? 0) >= ENGLISH_WORDS && !OTHER_SCRIPT.test(sample);

/** From the middle, since menus and footers often stay in the theme's language. */
function sampleOf(text: string): string {
  const start = Math.max(0, (Math.min(text.length, 4_000) - SAMPLE_LENGTH) / 2);
  return text.slice(start, start + SAMPLE_LENGTH);
}

const denseIn = (text: string): number => text.match(DENSE)?.length ?? 0;
const lettersIn = (text: string): number => text.replace(/\P{L}+/gu, '').length + 3 * denseIn(text);

function detect(text: string, declared: string | undefined): string | undefined {
  const sample = text.toWellFormed();
  const letters = lettersIn(sample);
  if (letters < (declared ? LETTERS_TO_OVERRULE : LETTERS_TO_GUESS)) return declared;

  // The detector would count a few English terms for more than the Chinese around them.
  const detection = eld.detect(4 * denseIn(sample) > letters / 2 ? sample.replace(/[a-z]+/gi, ' ') : sample);
  if (!detection.isReliable()) return declared;
  const scores = detection.getScores();
  const lead = (scores[detection.language] ?? 0) / (scores[declared ?? ''] ?? 0);
  if (declared && lead < LEAD_TO_OVERRULE) return declared;
  // The detector takes Indonesian, which is far commoner, for Malay.
  return detection.language === 'ms' ? 'id' : detection.language;
}

/** The main language of the country that has this code, if there is one. */
function languageOfCountry(code: string): string | undefined {
  const isCountry = code.length === 2 && COUNTRIES.of(code.toUpperCase());
  return isCountry ? canonical(new Intl.Locale(`und-${code}`).maximize().language) : undefined;
}

function canonical(tag: string | undefined): string | undefined {
  if (!tag || NO_LANGUAGE.has(tag)) return undefined;
  if (DETECTABLE.has(tag)) return tag;
  const standard = new Intl.Locale(tag).language;
  const language = COMMON_MISTAKES[standard] ?? VARIETIES[standard] ?? standard;
  return DETECTABLE.has(language) || NAMES.of(language) ? language : undefined;
}
