import type { Command } from 'commander';

export function addModelCommands(program: Command): void {
  program.commandsGroup('Classify:');
  program
    .command('train')
    .description('rebuild the built-in model')
    .argument('<corpus>', 'labelled pages, as JSON Lines')
    .option('--output <file>', 'where to write the weights')
    .action(async (corpus, options) => (await import('../commands/train.ts')).train(corpus, options));
}
