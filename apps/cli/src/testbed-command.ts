import type { Command } from 'commander';
import { decimal, fileName, setting } from './flags.js';

/** Adds `name` or `name:setting=value:...`, or several with commas, to the earlier ones. */
function learners(text: string, earlier: object = {}): object {
  // A comma within brackets belongs to a setting, as in network:hidden=[32,32].
  const chosen = text
    .split(/,(?![^[]*\])/)
    .map((each) => each.trim())
    .filter(Boolean)
    .map((each) => {
      const [type, ...settings] = each.split(':');
      return [
        each,
        settings.length > 0 ? settings.reduce((all: object, one) => setting(one, all), { type }) : type,
      ];
    });
  return { ...earlier, ...Object.fromEntries(chosen) };
}

export function addTestBedCommand(kolmo: Command): void {
  kolmo
    .command('testbed')
    .description('run reference problems with any learner, and print reference, estimate, error and time')
    .argument(
      '[problems...]',
      'stopping, switching, bsde, kolmogorov, surrogates, a problem, or a pattern with *',
    )
    .option('--list', 'list the problems with their sources, and run nothing')
    .option('--all', "run all of a group's problems, and not only its core")
    .option(
      '--learner <names...>',
      'such as spline, least-squares:degree=3 or default (default: least-squares piecewise-linear)',
      learners,
    )
    .option('--seeds <count>', 'repeat with this many seeds (default: 1)', decimal)
    .option('--training-size <count>', "paths or points to learn from (default: the group's)", decimal)
    .option('--test-size <count>', "fresh paths or points to be judged on (default: the group's)", decimal)
    .option('--seconds <seconds>', 'the longest that one run may take (default: 300)', decimal)
    .option('--out <file>', 'write a row for each run to .csv or .parquet', fileName)
    .action(async (problems: string[], _, command: Command) => {
      await (await import('./commands/testbed.js')).testBed(problems, command.optsWithGlobals());
    });
}
