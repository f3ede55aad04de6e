// Each command's code loads only when it runs, so that help and mistyped flags answer at once.
import { createRequire } from 'node:module';
import { Command, Option } from 'commander';
import { addCalibrateFlags } from './calibrate-flags.js';
import { addWorkerCommand, clusterOption } from './cluster-flags.js';
import { addChainFlags, addCommonFlags, decimal, fileName, names, setting, sheetOption } from './flags.js';
import { addSignalCommands } from './signal-commands.js';
import { addTestBedCommand } from './testbed-command.js';
import { addTextCommands } from './text-commands.js';

const CHAIN = 'table of option quotes, as its vendor saved it';

export function program(): Command {
  const { version } = createRequire(import.meta.url)('../package.json') as { version: string };
  const kolmo = new Command('kolmo')
    .description('Turns slow financial models into fast ones, and says how wrong they are.')
    .version(version)
    .exitOverride()
    .configureOutput({ outputError: () => {} })
    .configureHelp({ showGlobalOptions: true });
  addCommonFlags(kolmo);

  const learn = kolmo
    .command('learn')
    .description('calibrate Heston to a chain, then learn and validate a fast pricer for a product')
    .argument('<chain>', CHAIN)
    .option('--product <file>', 'product in JSON (default: one-year at-the-money Asian call)', fileName)
    .option('--out <model>', "model file to write (default: the chain's name with .kolmo)", fileName)
    .addOption(clusterOption())
    .action(async (chain: string, _, command: Command) => {
      await (await import('./commands/learn.js')).learn(chain, command.optsWithGlobals());
    });
  addChainFlags(learn);

  kolmo
    .command('price')
    .description('price a product or a table of trades, with Greeks')
    .argument('<job>', 'JSON file with a market, a model and a product')
    .option('--curve <file>', "table of zero rates or discount factors, in place of the job's rate", fileName)
    .option('--trades <table>', "CSV, xlsx or Parquet table of trades to price in the job's market", fileName)
    .addOption(sheetOption())
    .option(
      '--out <file>',
      'write the priced trades to .csv or .parquet, or an exercise policy to a model file',
      fileName,
    )
    .addOption(clusterOption())
    .action(async (job: string, _, command: Command) => {
      await (await import('./commands/price.js')).price(job, command.optsWithGlobals());
    });

  kolmo
    .command('compare')
    .description('compare learners of an exercise policy on shared paths')
    .argument('<job>', 'price job with early exercise')
    .option('--learners <names>', 'with commas, such as polynomial,spline,gaussian-process,bundling', names)
    .option('--seeds <count>', 'repeat with this many seeds (default: 1)', decimal)
    .action(async (job: string, _, command: Command) => {
      await (await import('./commands/compare.js')).compare(job, command.optsWithGlobals());
    });

  kolmo
    .command('solve')
    .description('solve an equation or a control problem')
    .argument('<job>', 'JSON file whose "type" names the kind of problem')
    .option('--out <model>', 'write the solution or policy to a model file', fileName)
    .action(async (job: string, _, command: Command) => {
      await (await import('./commands/solve.js')).solve(job, command.optsWithGlobals());
    });

  kolmo
    .command('hedge-ratios')
    .description('learn hedge ratios from daily option quotes, and test them on later days')
    .argument('<quotes>', 'table of option quotes from many days')
    .option('--test-from <yyyy-mm-dd>', 'first day of the test period (default: the last 30% of the days)')
    .option('--rate <rate>', 'continuous interest rate, if the quotes do not imply one', decimal)
    .option('--out <model>', 'write the chosen ratio to a model file', fileName)
    .addOption(sheetOption())
    .action(async (quotes: string, _, command: Command) => {
      await (await import('./commands/hedge-ratios.js')).hedgeRatios(quotes, command.optsWithGlobals());
    });

  const impliedVol = kolmo
    .command('implied-vol')
    .description("give each quote's implied volatility, or the reason it has none")
    .argument('<chain>', CHAIN)
    .option('--out <file>', 'write a row for each quote to .csv or .parquet', fileName)
    .action(async (chain: string, _, command: Command) => {
      await (await import('./commands/chain.js')).impliedVol(chain, command.optsWithGlobals());
    });
  addChainFlags(impliedVol);

  const surface = kolmo
    .command('surface')
    .description('fit a volatility surface without arbitrage, with its density and local volatility')
    .argument('<chain>', CHAIN)
    .option(
      '--method <name>',
      'svi, ssvi, fengler, gaussian-process, dugas or ackerer (default: local-volatility)',
    )
    .option('--smoothing <factor>', 'multiply the penalties on roughness (default: 1)', decimal)
    .option('--min-expiry <years>', 'leave out earlier expiries', decimal)
    .option('--max-expiry <years>', 'leave out later expiries', decimal)
    .option('--american', 'convert the quotes from American to European first')
    .option('--repair', 'take arbitrage out of the quotes first')
    .option('--out <model>', 'write the surface to a model file', fileName)
    .option('--table <file>', 'write prices, volatilities and densities to .csv or .parquet', fileName)
    .action(async (chain: string, _, command: Command) => {
      await (await import('./commands/surface.js')).surface(chain, command.optsWithGlobals());
    });
  addChainFlags(surface);

  const calibrate = kolmo
    .command('calibrate')
    .description('fit a model to options or swaptions, for one day or for each of many')
    .argument('<quotes>', 'table of option quotes or of swaption volatilities')
    .addOption(clusterOption())
    .action(async (quotes: string, _, command: Command) => {
      await (await import('./commands/calibrate.js')).calibrate(quotes, command.optsWithGlobals());
    });
  addCalibrateFlags(calibrate);

  const surrogate = kolmo
    .command('surrogate')
    .description('learn a function from a job or a table, or use a learned one');
  surrogate
    .command('train')
    .description('learn the price of a job, or columns of a table, and measure the error')
    .argument('<file>', 'JSON pricing job with a "domain", or a CSV, xlsx or Parquet table')
    .option('--target <columns>', "a table's column to predict, or several with commas")
    .option(
      '--learner <name>',
      'such as least-squares, spline or gaussian-process (default: auto, which picks one)',
    )
    .option('--target-error <error>', 'the error for auto to reach', decimal)
    .option('--seconds <seconds>', 'the time that auto may take', decimal)
    .option('--components <count>', 'fit this many principal components of several targets', decimal)
    .option('--set <name=value>', 'a setting of the learner, such as degree=3 (repeatable)', setting)
    .option('--inputs <columns>', 'columns to predict from, with commas (default: all other numbers)', names)
    .option(
      '--dates <column>',
      'hold out the latest rows by this column (default: a column of dates, if any)',
    )
    .option('--no-dates', 'hold out rows at random, though the table has dates')
    .option('--held-out <share>', 'share of the rows to measure the error on (default: 20%)', decimal)
    .addOption(sheetOption())
    .option('--out <model>', "model file to write (default: the file's name with .kolmo)", fileName)
    .addOption(clusterOption())
    .action(async (table: string, _, command: Command) => {
      await (await import('./commands/train.js')).train(table, command.optsWithGlobals());
    });
  surrogate
    .command('predict')
    .description('price each row of a table')
    .argument('<model>', 'model file')
    .argument('<table>', "table with a column for each of the model's inputs")
    .option('--out <file>', 'write the table with its values to .csv or .parquet', fileName)
    .addOption(sheetOption())
    .action(async (model: string, table: string, _, command: Command) => {
      await (await import('./commands/predict.js')).predict(model, table, command.optsWithGlobals());
    });
  surrogate
    .command('export')
    .description('write a model as ONNX, for other languages')
    .argument('<model>', 'model file')
    .option('--out <file>', "file to write (default: the model's name with .onnx)", fileName)
    .addOption(
      new Option('--precision <type>', 'of its numbers').choices(['float32', 'float64']).default('float64'),
    )
    .action(async (model: string, _, command: Command) => {
      await (await import('./commands/export.js')).exportModel(model, command.optsWithGlobals());
    });

  kolmo
    .command('risk')
    .description('value at risk and expected shortfall of a portfolio, in given or simulated scenarios')
    .argument('<job>', 'JSON file that names the trades, their market and the scenarios')
    .option('--out <file>', "write each trade's contributions to .csv or .parquet", fileName)
    .option('--checkpoint <file>', 'save progress here, and go on from it if it exists', fileName)
    .addOption(clusterOption())
    .action(async (job: string, _, command: Command) => {
      await (await import('./commands/risk.js')).risk(job, command.optsWithGlobals());
    });

  kolmo
    .command('exposure')
    .description("each counterparty's exposure over time, and its CVA")
    .argument('<job>', 'JSON file that names the trades, their market and the credit spreads')
    .option('--out <file>', 'write the profiles to .csv or .parquet', fileName)
    .action(async (job: string, _, command: Command) => {
      await (await import('./commands/exposure.js')).exposure(job, command.optsWithGlobals());
    });

  kolmo
    .command('schema')
    .description("print a job file's JSON Schema, for completion in an editor")
    .argument('<kind>', 'price, market, product, train, solve, backtest, risk or exposure')
    .action(async (kind: string) => (await import('./commands/schema.js')).schema(kind));

  addTestBedCommand(kolmo);
  addTextCommands(kolmo);
  addSignalCommands(kolmo);
  addWorkerCommand(kolmo);
  return kolmo;
}
