import type { FileSettings, FitSettings, InverseJobSettings } from '@kolmo/jobs';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { addChainFlags, type ChainFlags, decimal, fileName, setting } from './flags.js';

export interface CalibrateFlags
  extends
    ChainFlags,
    Omit<InverseJobSettings, 'file' | 'save'>,
    Omit<FitSettings, 'fixed' | 'bounds'>,
    Pick<FileSettings, 'quoting' | 'shift' | 'every' | 'interpolation'> {
  readonly fix?: FitSettings['fixed'];
  readonly bound?: FitSettings['bounds'];
  readonly pull?: number;
  readonly out?: string;
  readonly surrogate?: string | true;
  readonly varianceTimes?: number[];
  readonly check?: boolean;
  readonly inverse?: string;
  readonly saveInverse?: string;
}

function bound(text: string, earlier: object = {}): object {
  const [, name, lower, upper] = /^([^=]+)=\[?([^:,]+)[:,]([^:,\]]+)\]?$/.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('It must be a name and two ends, such as rho=-0.9:0.');
  return { ...earlier, [name.trim()]: [decimal(lower), decimal(upper)] };
}

function robust(text: string): object {
  const [type, scale] = text.split('=');
  if (!scale) throw new InvalidArgumentError('It must be a loss and its scale, such as huber=0.01.');
  return { type, scale: decimal(scale) };
}

export function addCalibrateFlags(command: Command): Command {
  command
    .option(
      '--model <name>',
      'heston (default), bates, merton, variance-gamma, sabr, rough-bergomi; for swaptions hull-white, g2',
    )
    .option(
      '--loss <name>',
      'volatility, price or relative-price (default: the first, for swaptions the last)',
    )
    .option('--robust <loss=scale>', 'huber, soft-l1 or cauchy beyond this miss, as huber=0.01', robust)
    .addOption(new Option('--weights <name>', 'how much each quote counts').choices(['equal', 'spread']))
    .option('--fix <name=value>', 'hold a parameter (repeatable)', setting)
    .option('--bound <name=low:high>', 'keep a parameter in a range (repeatable)', bound)
    .option('--start <name=value>', 'start a parameter here (repeatable)', setting)
    .option(
      '--optimiser <name>',
      'auto, levenberg-marquardt, l-bfgs-b, multistart, differential-evolution, annealing, nelder-mead',
    )
    .option('--min-expiry <years>', 'leave out earlier expiries (default: a week, for options)', decimal)
    .option('--max-expiry <years>', 'leave out later expiries', decimal)
    .option('--pull <strength>', 'in a history, pull each day toward the one before', decimal)
    .option('--sensitivities', "add each parameter's derivative in each quote to the JSON")
    .option('--out <file>', "write each day's parameters to a .csv or .parquet file", fileName);
  command
    .option(
      '--surrogate [model]',
      "search on this saved learned pricer, or without a file on rough-bergomi's",
      fileName,
    )
    .option(
      '--variance-times <years>',
      'fit rough-bergomi a forward variance up to each, as 0.1,0.5,2 (default: some of the expiries)',
      (text) => text.split(',').map((time) => decimal(time)),
    )
    .option('--no-check', "skip the final check on the model's accurate pricer")
    .option('--inverse <model>', 'start from the answer of this saved learned inverse', fileName)
    .option('--save-inverse <model>', 'train a learned inverse on the days, and write it here', fileName)
    .option('--train-until <date>', 'train an inverse up to this day, and calibrate the later ones with it')
    .option('--retrain <tenor>', 'train it again this often, as 2M')
    .option('--window <tenor>', 'train on this much of the history, as 1Y (default: all)')
    .addOption(new Option('--generator <name>', 'of its training set').choices(['normal', 'autoencoder']))
    .option('--samples <count>', 'simulated days in its training set', decimal)
    .option('--no-polish', "report the inverse's own answer, repriced");
  return addChainFlags(command)
    .addOption(
      new Option('--quoting <kind>', 'kind of swaption volatilities').choices(['lognormal', 'normal']),
    )
    .option('--shift <shift>', 'shift of lognormal swaption volatilities, as 0.02 or 2%', decimal)
    .option('--every <tenor>', "period of the swaps' fixed leg (default: 1Y)")
    .addOption(
      new Option('--interpolation <name>', 'of the curve under swaptions (default: monotone-cubic)').choices([
        'linear',
        'log-linear',
        'monotone-cubic',
      ]),
    );
}
