import type { Command } from 'commander';
import { column, json, LIST } from './options.ts';

export function addLookCommands(program: Command): void {
  program.commandsGroup('Look closer:');
  program
    .command('inspect')
    .description('take URLs through the stages of a crawl, and explain each step')
    .argument('<urls...>')
    .addOption(json)
    .action(async (urls, options) => (await import('../commands/inspect.ts')).inspect(urls, options));
  program
    .command('candidates')
    .description('print the URLs that a list gives')
    .argument('<list>', LIST)
    .addOption(column)
    .option('--text', 'read it as a profile bio')
    .action(async (list, options) => (await import('../commands/candidates.ts')).candidates(list, options));
}
