import { chromium } from 'playwright-core';
import { inject } from 'vitest';

/** A Chromium for which `.test` and `localhost` names are loopback, and no other name resolves. */
export function launchBrowser(args: string[] = []) {
  const rules =
    'MAP *.test 127.0.0.1, MAP *.localhost 127.0.0.1, MAP localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1';
  return chromium.launch({
    executablePath: inject('chromium'),
    args: [`--host-resolver-rules=${rules}`, '--no-proxy-server', '--disable-gpu', '--disable-quic', ...args],
  });
}
