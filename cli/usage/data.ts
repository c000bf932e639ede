import { type Command, Option } from 'commander';
import { column, LIST, tag } from './options.ts';

export function addDataCommands(program: Command): void {
  program.commandsGroup('Move data:');
  program
    .command('import')
    .description('put the sites of a list straight into the feed')
    .argument('<list>', `${LIST}; or the folder of a flat export`)
    .addOption(column)
    .addOption(tag)
    .action(async (list, options) => (await import('../commands/import.ts')).importList(list, options));
  program
    .command('export')
    .description('write out every stored site')
    .addOption(new Option('--format <format>', 'jsonl unless given').choices(['jsonl', 'csv', 'opml', 'flat']))
    .option('--candidates', 'every candidate with its sources, as a CSV list that can be crawled again')
    .option('--output <path>', 'a file in place of standard output; for flat, the folder')
    .action(async (options) => (await import('../commands/export.ts')).exportSites(options));
}
