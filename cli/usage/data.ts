import { type Command, Option } from 'commander';
import { column, LIST, tag } from './options.ts';

export function addDataCommands(program: Command): void {
  program.commandsGroup('Move data:');
  program
    .command('import')
    .description('put the sites of a list straight into the feed')
    .argument('<list>', LIST)
    .addOption(column)
    .addOption(tag)
    .action(async (list, options) => (await import('../commands/import.ts')).importList(list, options));
  program
    .command('export')
    .description('write out every stored site')
    .addOption(new Option('--format <format>').choices(['jsonl', 'csv', 'opml', 'flat']).default('jsonl'))
    .option('--output <path>', 'a file in place of standard output; for flat, the folder')
    .action(async (options) => (await import('../commands/export.ts')).exportSites(options));
}
