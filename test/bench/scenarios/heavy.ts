// The worker's memory on pages that are large and uncompressed, and full of text and links.
import assert from 'node:assert/strict';
import { beginDay } from '../../faults/bad-days.ts';
import { startFickleWeb } from '../../faults/fickle-web.ts';
import { personalPage } from '../../support/pages.ts';
import { startMeter } from '../meter.ts';
import { range } from '../report.ts';
import { wordOf } from '../words.ts';

const PAGE_BYTES = 1_500_000;

export async function heavy({ size = 3_000, set }) {
  await using cleanup = new AsyncDisposableStack();
  const web = cleanup.use(await startFickleWeb());
  const post = (n: number) =>
    `<p>I wrote about my ${range(20)
      .map((it) => wordOf(n * 20 + it))
      .join(' ')} <a href="https://${wordOf(n)}.example/">here</a>.`;
  const rest = Buffer.from(`${range(300).map(post).join('')}<img src="data:image/png;base64,`.padEnd(PAGE_BYTES, 'A'));
  web.fault = (host, { url }, response) => {
    if (url !== '/') return false;
    response.writeHead(200, { 'content-type': 'text/html' }).write(personalPage(host));
    return response.end(rest);
  };
  const { up, crawl } = await beginDay(cleanup, web, { isFullSize: true }, set);
  const meter = startMeter(up.pid);
  const { sites, seconds } = await crawl(web.urls('site#', size));
  const megabytes = meter.stop().peak('megabytes');
  console.table([{ sites, seconds, requests: web.requests.length, 'worker MB': megabytes }]);
  assert(megabytes < 1_000);
}
