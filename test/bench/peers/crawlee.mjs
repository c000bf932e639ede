// Crawlee's HttpCrawler: robots.txt, GET and Markdown. The third argument is the folder it is installed in.
import dns from 'node:dns';
import { createRequire } from 'node:module';
import { contend, lookup } from './contest.mjs';
import { markdownOf } from './markdown.mjs';

// Its robots.txt requests take no resolver of their own.
dns.lookup = (host, options, callback = options) =>
  lookup(host).then(
    ([address]) => (options.all ? callback(null, [{ address, family: 4 }]) : callback(null, address, 4)),
    callback,
  );

const require = createRequire(`${process.argv[4]}/`);
const { Configuration, HttpCrawler, RequestList, log } = require('@crawlee/http');
log.setLevel(log.LEVELS.OFF);

await contend(async (urls, counts) => {
  const options = {
    // Quicker than its default, a queue on disk.
    requestList: await RequestList.open(null, urls),
    minConcurrency: 300,
    maxConcurrency: 300,
    maxRequestRetries: 0,
    useSessionPool: false,
    respectRobotsTxtFile: true,
    requestHandler({ response, body }) {
      if (response.statusCode === 404) return void counts.gone++;
      counts.pages++;
      markdownOf(body.toString());
    },
    failedRequestHandler(_, { message }) {
      counts[
        /ENOTFOUND/.test(message)
          ? 'dead'
          : /application\/pdf/.test(message)
            ? 'pdf'
            : /404|octet-stream/.test(message)
              ? 'gone'
              : message
      ]++;
    },
  };
  await new HttpCrawler(options, new Configuration({ persistStorage: false })).run();
});
