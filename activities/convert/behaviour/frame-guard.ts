// A script that only tries to leave its frame is stopped by the feed's sandbox, and the page shows. These leave it blank.
import type { Outline } from '../outline.ts';

/** A guard is a few lines. In a longer script, the test and the hiding are likely to be unrelated. */
const MAX_SCRIPT_LENGTH = 2_000;
const MAX_SELECTOR_LENGTH = 100;

const ABOVE = String.raw`\b(?:top|parent)(?:\.location(?:\.\w{1,9})?)?`;
const HERE = String.raw`(?:window|self|this|(?:document\.)?location)\b`;
const EQUALS = String.raw`\s{0,9}[!=]==?\s{0,9}`;
const TESTS_FOR_FRAME = new RegExp(
  String.raw`${ABOVE}${EQUALS}${HERE}|\b${HERE}(?:\.\w{1,9}){0,2}${EQUALS}(?:window\.|self\.)?${ABOVE}\b|\.frameElement\b|\b(?:top|parent)\.frames\.length`,
);

const HIDDEN = /display\s*:\s*none|visibility\s*:\s*hidden|opacity\s*:\s*0(?![.\d])/i;
const ROOT_SELECTOR = /(?:^|,)\s*(?:html|body|:root|html\s*>?\s*body)\s*(?:,|$)/i;
const REVEALS = /\.(?:remove|removeChild|removeAttribute|setProperty|show)\s*\(|\.style\b|\.(?:disabled|hidden)\s*=/;
const ROOT = String.raw`(?:\.(?:body|documentElement)|\(\s*["'](?:body|html)["']\s*\)(?:\[0\])?)`;
const BLANKS = new RegExp(
  [
    String.raw`${ROOT}\.style\.(?:display|visibility|opacity)\s*=\s*["']?(?:none|hidden|0(?!\.))`,
    String.raw`${ROOT}\.(?:(?:innerHTML|textContent|innerText|hidden)\s*=[^=]|(?:remove|hide|empty|replaceChildren)\s*\()`,
    String.raw`\bwindow\.stop\s*\(|document\.write\s*\(\s*["'](?:["']|<!--|<plaintext|<style>\s*(?:body|html)\s*\{\s*display\s*:\s*none)`,
  ].join('|'),
);

export const isFrameGuard = (script: string): boolean =>
  script.length <= MAX_SCRIPT_LENGTH && TESTS_FOR_FRAME.test(script);

/** Whether the page is blank unless it is the top window. */
export function hidesInFrame({ scripts, styles }: Outline): boolean {
  const guards = scripts.filter(isFrameGuard);
  if (guards.some((script) => BLANKS.test(script))) return true;
  return guards.some((script) => REVEALS.test(script)) && styles.some(hidesPage);
}

function hidesPage(sheet: string): boolean {
  return sheet.split('}').some((rule) => {
    const [selector = '', declarations = ''] = rule.split('{');
    const selectors = selector.slice(-MAX_SELECTOR_LENGTH).replace(/^.*(?:\*\/|<!--)/s, '');
    return ROOT_SELECTOR.test(selectors) && HIDDEN.test(declarations);
  });
}
