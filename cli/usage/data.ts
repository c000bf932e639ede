import { type Command, Option } from 'commander';
import { column, LIST, tag } from './options.ts';

export function addDataCommands(program: Command): void {
  program.commandsGroup('Move data:');
  program
    .command('import')
    .description('restore an export, or put the sites of a list straight into the feed')
    .argument('<list>', `${LIST}; or an export, which for flat is its folder`)
    .addOption(column)
    .addOption(tag)
    .action(async (list, options) => (await import('../commands/import.ts')).importList(list, options));
  program
    .command('export')
    .description('write out the sites, or with --full the whole index')
    .addOption(new Option('--format <format>', 'jsonl unless given').choices(['jsonl', 'csv', 'opml', 'flat']))
    .option('--full', 'all that another installation needs to carry on: text, blocks, removals, votes and secrets')
    .option('--candidates', 'every candidate with its sources, as a CSV list that can be crawled again')
    .option('--output <path>', 'a file in place of standard output; for flat, the folder')
    .action(async (options) => (await import('../commands/export.ts')).exportSites(options));
}
