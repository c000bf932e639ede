import { type Command, InvalidArgumentError } from 'commander';
import { durationMs } from './options.ts';

const DATE_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:\d\d)?)?$/;

function moment(text: string): Date {
  const ago = durationMs(text);
  if (ago) return new Date(Date.now() - ago);
  const [, day = '', time = '00:00', zone = ''] = DATE_TIME.exec(text) ?? [];
  const date = new Date(`${day}T${time}${zone}`);
  // JavaScript takes 30 February for a day in March.
  if (!Number.isNaN(date.getTime()) && new Date(day).toJSON()?.startsWith(day)) return date;
  throw new InvalidArgumentError('Use a time ago, such as 30m, 6h or 7d, or a date, such as 2026-03-01T14:00.');
}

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
  program
    .command('undo-votes')
    .description("take a period's votes out of the scores")
    .requiredOption(
      '--since <time>',
      'its start: a time ago, such as 6h, or a local date, such as 2026-03-01T14:00',
      moment,
    )
    .option('--until <time>', 'its end (now)', moment)
    .option('--dry-run', 'only say what would change')
    .action(async (options) => (await load()).undoPeriod(options));
}
