// Takes the machine that made a fixture out of it.
import { homedir, hostname, tmpdir } from 'node:os';
import { root } from '../../cli/launcher/checkout.js';

// Longest first, since one may lie within another.
const FOLDERS = [root, `${tmpdir()}/`, `${homedir()}/`]
  .filter((path) => path !== '//')
  .sort((a, b) => b.length - a.length);
const FOLDER = new RegExp(FOLDERS.map((path) => RegExp.escape(path)).join('|'), 'g');

/** Temporal and the table of workers name a process as pid@host. */
export const scrubText = (text: string) => text.replace(FOLDER, '/folder/').replaceAll(`@${hostname()}`, '@host');

export const scrubHistory = (json: string): object =>
  JSON.parse(json, (key, value) => {
    if (typeof value !== 'string') return value;
    return key === 'data' ? scrubPayload(value) : scrubText(value);
  });

function scrubPayload(base64: string) {
  const text = Buffer.from(base64, 'base64').toString();
  const scrubbed = scrubText(text);
  // A binary payload would not survive being encoded again.
  return scrubbed === text ? base64 : Buffer.from(scrubbed).toString('base64');
}
