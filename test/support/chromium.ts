import { existsSync } from 'node:fs';
import { chromium } from 'playwright-core';
import { tool } from '../../cli/launcher/checkout.js';
import { runStep } from '../../cli/launcher/child.js';
import { isRoot } from '../../cli/launcher/folders.js';
import { findOnPath } from '../../cli/launcher/programs.js';

// The same engine without a browser's windows, which are most of what a new visitor costs.
const SHELL = 'chromium-headless-shell';
const onPath = () => [SHELL, 'chromium', 'chromium-browser', 'google-chrome'].flatMap(findOnPath)[0];

/** Finds a Chromium, or else installs Debian's or Playwright's. */
export async function provideChromium() {
  const found = process.env.CHROMIUM_PATH || onPath();
  if (found) return found;
  if (isRoot && existsSync('/etc/debian_version')) {
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
    await runStep('Installing Chromium', ['sh', '-c', `apt-get update && apt-get install -y ${SHELL}`], { env });
    return onPath();
  }
  if (!existsSync(chromium.executablePath())) {
    await runStep('Fetching Chromium (or set CHROMIUM_PATH)', [tool('playwright-core'), 'install', 'chromium']);
  }
  return chromium.executablePath();
}
