// How much of a generated web 20 sites lead to. Run: node test/links/bench-reach.ts [options of crawl links]
import { createHomescroll } from '../support/homescroll.ts';
import { startWeb } from '../support/web.ts';
import { generateWeb, measure } from './linked-web.ts';

await using cleanup = new AsyncDisposableStack();
const web = cleanup.adopt(await startWeb(), (it) => it.close());
const generated = generateWeb(web, 2_000);
const homescroll = cleanup.adopt(createHomescroll(web.env), (it) => it.dispose());
await homescroll.up();
await homescroll.json(['crawl', homescroll.write('starts.txt', generated.starts), '--json']);
const [result] = await homescroll.json(['crawl', 'links', '--json', ...process.argv.slice(2)]);

const { candidates, accepted, rejected, seconds } = result;
const sites = await homescroll.query('select url from sites');
console.log({ ...measure(web, generated, sites), candidates, accepted, rejected, seconds });
