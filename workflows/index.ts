export { crawlShard } from './crawl-shard.ts';
export { crawlSource } from './crawl-source.ts';
export { embedSites } from './embed-sites.ts';
export { recheckSite } from './recheck-site.ts';
