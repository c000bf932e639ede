import { type Command, Option } from 'commander';
import { column, limit, llmBudget, tag } from './options.ts';
import { depth, fresh, from, TARGET } from './source-options.ts';

export function addRunCommands(program: Command): void {
  program.commandsGroup('Run:');
  program
    .command('demo')
    .description('crawl a sample web into a throwaway index, and serve it')
    .option('--exit', 'stop once the crawl is done')
    .action(async (options) => (await import('../commands/demo.ts')).demo(options));
  program
    .command('up')
    .description('run Postgres, Temporal, a worker and the feed, and crawl what is named')
    .argument('[lists or sources...]', TARGET)
    .addOption(column)
    .addOption(tag)
    .addOption(from)
    .addOption(depth)
    .addOption(fresh)
    .addOption(limit)
    .addOption(llmBudget)
    .action(async (names, options) => (await import('../commands/up.ts')).up(names, options));
  program
    .command('worker')
    .description('run only a worker')
    .addOption(new Option('--queue <name>', 'serve this task queue alone').choices(['crawl', 'llm']))
    .action(async (options) => (await import('../commands/worker.ts')).worker(options));
  program
    .command('serve')
    .description('run only the feed')
    .action(async () => (await import('../commands/serve.ts')).serve());
  program
    .command('setup')
    .description('fetch the programs that are needed, and say where they are')
    .action(async () => (await import('../commands/setup.ts')).setup());
}
