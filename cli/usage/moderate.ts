import type { Command } from 'commander';

export function addModerateCommands(program: Command): void {
  const load = (): Promise<typeof import('../commands/moderate.ts')> => import('../commands/moderate.ts');
  program.commandsGroup('Look after the feed:');
  program
    .command('reports')
    .description('list the sites that readers have reported, most reported first')
    .action(async () => (await load()).listReports());
  program
    .command('hide')
    .description('take sites out of the feed, search and permalinks')
    .argument('<urls...>')
    .action(async (urls) => (await load()).hideSites(urls, true));
  program
    .command('unhide')
    .description('put hidden sites back')
    .argument('<urls...>')
    .action(async (urls) => (await load()).hideSites(urls, false));
}
