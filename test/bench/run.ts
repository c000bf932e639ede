import { cpus, totalmem } from 'node:os';
import { Argument, Command } from 'commander';
import { peers } from './scenarios/peers.ts';

const SCENARIOS = { peers };

await new Command('npm run bench --')
  .addArgument(new Argument('[scenario]').choices(Object.keys(SCENARIOS)).default('peers'))
  .option('--corpus <path>', 'gzipped JSON Lines with an `html` field, in place of generated pages')
  .option('--size <count>', 'candidates, rows or sites', Number)
  .option('--only <contenders...>', 'of homescroll, undici, original and crawlee')
  .action(async (scenario, options) => {
    const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
    console.log(`${cpus().length} cores of ${cpus()[0].model}, ${memory}, Node ${process.versions.node}`);
    await SCENARIOS[scenario](options);
  })
  .parseAsync();
