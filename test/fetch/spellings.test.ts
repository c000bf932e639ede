import { expect, test } from 'vitest';
import { explainError } from '../../activities/fetch/network-errors.ts';
import { trySpellings } from '../../activities/fetch/spellings.ts';
import { deferred, rejected } from '../../activities/outcome.ts';

const PAGE = { kind: 'fetched' };
const UNREACHABLE = deferred('unreachable');
const outcome = (answer: (url: URL) => { kind: string }) =>
  trySpellings(new URL('https://ana.example/'), async (url) => answer(url));

test('HTTP is tried when port 443 stalls in the handshake', async () => {
  const stalled = explainError({ code: 'ETIMEDOUT' }, { phase: 'handshaking', answered: false });
  expect(await outcome(({ protocol }) => (protocol === 'http:' ? PAGE : stalled))).toBe(PAGE);
});

test('www. is tried when the bare domain points nowhere, but its failure is not final', async () => {
  for (const [www, expected] of [
    [PAGE, PAGE],
    [rejected('tls'), UNREACHABLE],
  ]) {
    expect(await outcome(({ hostname }) => (hostname.startsWith('www.') ? www : UNREACHABLE))).toBe(expected);
  }
});
