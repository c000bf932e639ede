// Commands are loaded when they are run, so that each pays only for what it uses.
import { Command, InvalidArgumentError, Option } from 'commander';
import { ListError, ListUnavailableError } from '../activities/candidates/list-error.ts';
import { UserError } from './launcher/user-error.js';
import { say } from './output/terminal.ts';
import { version } from './version.ts';

const LIST = 'a file, a URL, or - for standard input';
const CRAWLS = 'workflow ids, as status shows them';

const column = new Option('--column <name>', 'the column that holds the URLs');
const tag = new Option('--tag <source>', 'the source of rows that name none').argParser((text) => {
  if (text.length === 0 || text.length > 100) throw new InvalidArgumentError('Use 1 to 100 characters.');
  return text;
});
const limit = new Option('--limit <count>', 'take at most this many URLs').argParser((text) => {
  if (!/^[1-9]\d{0,14}$/.test(text)) throw new InvalidArgumentError('Use a whole number above 0.');
  return Number(text);
});
const json = new Option('--json', 'print JSON');

const program = new Command('homescroll')
  .description('Finds personal websites, and serves them as a feed to scroll through.')
  .version(version)
  .showHelpAfterError('Add --help to see the options.');

program.commandsGroup('Run:');
program
  .command('demo')
  .description('crawl a sample web into a throwaway index, and serve it')
  .option('--exit', 'stop once the crawl is done')
  .action(async (options) => (await import('./commands/demo.ts')).demo(options));
program
  .command('up')
  .description('run Postgres, Temporal, a worker and the feed, and crawl what is named')
  .argument('[lists...]', LIST)
  .addOption(column)
  .addOption(tag)
  .addOption(limit)
  .action(async (lists, options) => (await import('./commands/up.ts')).up(lists, options));
program
  .command('worker')
  .description('run only a worker')
  .action(async () => (await import('./commands/worker.ts')).worker());
program
  .command('serve')
  .description('run only the feed')
  .action(async () => (await import('./commands/serve.ts')).serve());
program
  .command('setup')
  .description('fetch the programs that are needed, and say where they are')
  .action(async () => (await import('./commands/setup.ts')).setup());

program.commandsGroup('Crawl:');
program
  .command('crawl')
  .description('start or rejoin a crawl, and wait for it')
  .argument('<list>', LIST)
  .addOption(column)
  .addOption(tag)
  .addOption(limit)
  .addOption(json)
  .option('--detach', 'start it without waiting')
  .action(async (list, options) => (await import('./commands/crawl.ts')).crawl(list, options));
program
  .command('status')
  .description('show the index, the workers and the latest crawls')
  .addOption(json)
  .action(async (options) => (await import('./commands/status.ts')).status(options));
program
  .command('pause')
  .description('pause crawls (by default, all)')
  .argument('[crawls...]', CRAWLS)
  .action(async (crawls) => (await import('./commands/control.ts')).pause(crawls));
program
  .command('resume')
  .description('resume crawls (by default, all), and retry their failed shards')
  .argument('[crawls...]', CRAWLS)
  .action(async (crawls) => (await import('./commands/control.ts')).resume(crawls));
program
  .command('cancel')
  .description('end a crawl, keeping what it has found')
  .argument('[crawls...]', CRAWLS)
  .option('--all', 'end every crawl')
  .action(async (crawls, options) => (await import('./commands/control.ts')).cancel(crawls, options));

program.commandsGroup('Move data:');
program
  .command('import')
  .description('put the sites of a list straight into the feed')
  .argument('<list>', LIST)
  .addOption(column)
  .addOption(tag)
  .action(async (list, options) => (await import('./commands/import.ts')).importList(list, options));
program
  .command('export')
  .description('write out every stored site')
  .addOption(new Option('--format <format>').choices(['jsonl', 'csv', 'opml', 'flat']).default('jsonl'))
  .option('--output <path>', 'a file in place of standard output; for flat, the folder')
  .action(async (options) => (await import('./commands/export.ts')).exportSites(options));

program.commandsGroup('Look closer:');
program
  .command('inspect')
  .description('take URLs through the stages of a crawl, and explain each step')
  .argument('<urls...>')
  .addOption(json)
  .action(async (urls, options) => (await import('./commands/inspect.ts')).inspect(urls, options));
program
  .command('candidates')
  .description('print the URLs that a list gives')
  .argument('<list>', LIST)
  .addOption(column)
  .option('--text', 'read it as a profile bio')
  .action(async (list, options) => (await import('./commands/candidates.ts')).candidates(list, options));
program
  .command('train')
  .description('rebuild the built-in model')
  .argument('<corpus>', 'labelled pages, as JSON Lines')
  .option('--output <file>', 'where to write the weights')
  .action(async (corpus, options) => (await import('./commands/train.ts')).train(corpus, options));

try {
  await program.parseAsync();
} catch (error) {
  if (![UserError, ListError, ListUnavailableError].some((kind) => error instanceof kind)) throw error;
  say(`homescroll: ${(error as Error).message}`);
  process.exitCode = 1;
}
