// Time from the Right key to the next site on screen, when every site takes 800 ms: node test/feed/bench.ts
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import { provideChromium } from '../support/chromium.ts';
import { createHomescroll } from '../support/homescroll.ts';
import { startWeb } from '../support/web.ts';

const SERVER_MS = 800;
const READING_MS = 2000;
const ADVANCES = 21;

/** Runs in the page. The second animation frame begins once the first, which shows the site, has been drawn. */
function timeNextAdvance() {
  const shown = () => document.querySelector('iframe[data-shown]');
  const before = shown();
  window.advance = new Promise((resolve) => {
    const watch = (pressedAt) =>
      requestAnimationFrame(() => {
        if (!shown() || shown() === before) watch(pressedAt);
        else requestAnimationFrame(() => resolve(performance.now() - pressedAt));
      });
    addEventListener('keydown', ({ timeStamp }) => watch(timeStamp), { once: true, capture: true });
  });
}

async function measure(name, saveData) {
  const page = await browser.newPage();
  await page.addInitScript((value) => Object.defineProperty(navigator, 'connection', { value }), { saveData });
  await page.goto(feedUrl);
  const times = [];
  while (times.length < ADVANCES) {
    await sleep(READING_MS);
    await page.evaluate(timeNextAdvance);
    await page.keyboard.press('ArrowRight');
    times.push(Math.round(await page.evaluate(() => window.advance)));
  }
  times.sort((a, b) => a - b);
  console.log(`${name}: median ${times[ADVANCES >> 1]} ms, slowest ${times.at(-1)} ms (${ADVANCES} advances)`);
  await page.close();
}

await using cleanup = new AsyncDisposableStack();
const web = cleanup.adopt(await startWeb(), (it) => it.close());
web.beforePage = () => sleep(SERVER_MS);
const homescroll = cleanup.adopt(createHomescroll(), (it) => it.dispose());
const [, feedUrl] = await homescroll.start(['serve']).says(/Feed +(\S+)/);
await homescroll.run(['import', homescroll.write('sites.txt', web.urls('site', 100))]);
await using browser = await chromium.launch({
  executablePath: await provideChromium(),
  args: ['--host-resolver-rules=MAP * 127.0.0.1', '--no-proxy-server', '--disable-gpu'],
});

await measure('preloaded', false);
await measure('not preloaded (Save-Data)', true);
