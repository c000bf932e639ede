export { crawlShard } from './crawl-shard.ts';
export { crawlSource } from './crawl-source.ts';
