import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { siteKey } from '../../activities/candidates/url-key.ts';
import { openFlatFolder } from '../../cli/flat/folder.ts';

const ANN = 'https://ann.example/';
const keyOf = (url: string) => siteKey(new URL(url));

async function read(name: string, contents: string | Buffer) {
  const folder = mkdtempSync(join(tmpdir(), 'homescroll-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const stderr = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => stderr.mockRestore());
  writeFileSync(join(folder, 'sites.txt'), ANN);
  writeFileSync(join(folder, name), contents);
  const rows = (await Array.fromAsync(openFlatFolder(folder).receptions)).flat();
  return { rows, said: stderr.mock.calls.join('') };
}

test.for([
  `{"${ANN}": -2}`,
  '\ufeff{"www.ann.example": "-2"}\r\n',
  Buffer.from(`\ufeff{"${ANN}": -2.0}`, 'utf16le'),
  `{"${ANN}": {"score": -2, "up": 9}}`,
  `{"${ANN}": {"up": 1, "down": 3}}`,
  `{"votes": {"${ANN}": {"downvotes": 2}}}`,
  `[{"url": "${ANN}", "votes": -2}]`,
  `[["${ANN}", -2]]`,
])('votes.json may be %s', async (contents) => {
  expect(await read('votes.json', contents)).toEqual({ rows: [{ key: keyOf(ANN), score: -2 }], said: '' });
});

test.for([
  [`${ANN}\t7\n`, ANN, 7],
  ['\ufeffurl,views\r\nann.example,7\r\n', ANN, 7],
  [`# views\n\n${ANN}: 7`, ANN, 7],
  [`      7 ${ANN}`, ANN, 7],
  [`${ANN}?a=1,2\t7`, `${ANN}?a=1,2`, 7],
  ['ann.example:8080', 'https://ann.example:8080/', 1],
  [`2026-01-02T03:04:05.678Z ${ANN}`, ANN, 1],
] as const)('views.txt may be %j', async ([contents, url, views]) => {
  expect(await read('views.txt', contents)).toEqual({ rows: [{ key: keyOf(url), views }], said: '' });
});

test.for([
  ['votes.json', '', /^$/],
  ['votes.json', `{"${ANN}": 1.5}`, /^votes.json, entry 1: the score must be a whole number/],
  ['votes.json', `{"${ANN}": null, "javascript:1": 1, "bo.example": {}}`, /Skipped 3 bad rows/],
  ['votes.json', '[null, 3, [{}]]', /Skipped 3 bad rows/],
  ['views.txt', '48213\n', /^views.txt, line 1: a total that names no site/],
  [
    'views.txt',
    `${ANN}\t-1\n${ANN}\t1e12\n${ANN} many`,
    /line 3: the views must be a whole number from 0 to 999,999,999/,
  ],
] as const)('%s of %j gives nothing, and says why', async ([name, contents, said]) => {
  expect(await read(name, contents)).toEqual({ rows: [], said: expect.stringMatching(said) });
});

test.for([
  ['votes.json', `{"${ANN}": 1,`, /because of votes.json. It is not valid JSON \(.*line 1 column/],
  ['votes.json', '12', /should give each address a score/],
  ['views.txt', Buffer.from(Array.from({ length: 999 }, (_, n) => (n * 7) % 251)), /views.txt.* not a text file/],
] as const)('a %s that cannot be used is refused (%#)', async ([name, contents, message]) => {
  await expect(read(name, contents)).rejects.toThrow(message);
});
