import type { Command } from 'commander';
import { decimal, fileName, setting, sheetOption } from './flags.js';

export function addSignalCommands(kolmo: Command): void {
  kolmo
    .command('dependence')
    .description('measure how one column depends on another, or rank all columns, with p-values')
    .argument('<table>', 'CSV, xlsx or Parquet table, with its rows in time order')
    .option('--x <columns>', 'a column, or several with commas (default: rank every other column)')
    .requiredOption('--y <columns>', 'the column to explain, or several with commas')
    .option(
      '--measure <name>',
      'pearson, spearman, dcor, ace, rdc, mic, mice, tice, gmic, mid or ric (default: dcor)',
    )
    .option('--independent-rows', 'the rows are not a time series, so shuffle them for the p-value')
    .option('--draws <count>', 'the most rearrangements for a p-value, or 0 for none', decimal)
    .option('--fdr <rate>', 'false-discovery rate of a ranking (default: 5%)', decimal)
    .option('--set <name=value>', 'a setting of the measure, such as alpha=0.5 (repeatable)', setting)
    .addOption(sheetOption())
    .action(async (table: string, _, command: Command) => {
      await (await import('./commands/dependence.js')).dependence(table, command.optsWithGlobals());
    });

  kolmo
    .command('backtest')
    .description('test whether dated headlines predict returns, free of look-ahead')
    .argument('<job>', 'JSON file that names the headlines, the prices and the time of the close')
    .option('--out <file>', "write each session's signals and weights to .csv or .parquet", fileName)
    .action(async (job: string, _, command: Command) => {
      await (await import('./commands/backtest.js')).backtest(job, command.optsWithGlobals());
    });
}
