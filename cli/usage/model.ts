import { type Command, Option } from 'commander';
import { json } from './options.ts';

const CORPUS = 'labelled pages, as JSON Lines';

export function addModelCommands(program: Command): void {
  program.commandsGroup('Classify:');
  program
    .command('train')
    .description("rebuild the built-in model, or improve it from the LLM's verdicts and your decisions")
    .argument('[corpus]', CORPUS)
    .option('--output <file>', 'write the weights here, and leave the shipped model as it is')
    .addOption(
      new Option('--verdicts', 'learn from verdicts and decisions; adopt the model if it is better').conflicts(
        'output',
      ),
    )
    .addOption(new Option('--reset', 'go back to the shipped model').conflicts(['output', 'verdicts']))
    .action(async (corpus, options) => (await import('../commands/train.ts')).train(corpus, options));
  program
    .command('eval')
    .description('measure classification on labelled pages')
    .argument('<corpus>', CORPUS)
    .addOption(new Option('--split <name>', 'by default test, if there is one').choices(['test', 'train', 'all']))
    .option('--without <kind>', 'leave out pages whose kind starts so')
    .option('--llm', 'call the LLM for the uncertain pages, which costs money')
    .addOption(json)
    .action(async (corpus, options) => (await import('../commands/eval.ts')).evaluateCorpus(corpus, options));
}
