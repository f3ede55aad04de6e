import { InputError } from '@kolmo/kernel/errors';
import { deviceNames } from '@kolmo/native';
import { Command, InvalidArgumentError, Option } from 'commander';
import { measure, type Settings } from './measure.js';
import { type PageOptions, writePage } from './page/run.js';
import { peerCommand, runPeers } from './peers.js';
import { survey, type SurveySettings, surveyTable } from './survey/index.js';
import { ROUTE_NAMES, SIZES } from './survey/routes.js';
import { caseTable, comparisonTable } from './tables.js';

interface Flags {
  readonly json?: boolean;
  readonly peers?: boolean;
}

const BAD_INPUT = 2;

function count(text: string): number {
  if (Number.isSafeInteger(Number(text)) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('It must be a whole number from 1 up.');
}

async function one(name: string, { json, peers: withPeers, ...settings }: Flags & Settings): Promise<void> {
  const command = withPeers && peerCommand(name, settings);
  const own = await measure(name, settings);
  const peers = command
    ? runPeers(command).map((peer) => ({ ...peer, speedup: peer.seconds / own.seconds }))
    : [];
  console.log(
    json ? JSON.stringify(withPeers ? { ...own, peers } : own) : comparisonTable([{ own: [own], peers }]),
  );
}

async function page(names: readonly string[], options: PageOptions): Promise<void> {
  const { sections } = await import('./page/sections/index.js');
  const failed = await writePage(sections, names, options);
  if (failed.length > 0) throw new Error(`These failed, and the page says so: ${failed.join(', ')}.`);
}

async function printSurvey(names: readonly string[], flags: Flags & SurveySettings): Promise<void> {
  const rows = await survey(names, flags);
  console.log(flags.json ? JSON.stringify(rows) : surveyTable(rows));
}

function program(): Command {
  const bench = new Command('bench')
    .description('Times Kolmo, beside its peers if asked.')
    .enablePositionalOptions()
    .exitOverride(({ exitCode }) => process.exit(exitCode && BAD_INPUT))
    .argument('<case>', 'a name from "list"')
    .addOption(new Option('--device <name>').choices(deviceNames).default('auto'))
    .option('--threads <count>', 'default: all cores', count)
    .option('--paths <count>', 'for simulations', count)
    .option('--steps <count>', 'for simulations', count)
    .option('--size <count>', 'the side of a grid or matrix', count)
    .addOption(new Option('--precision <name>').choices(['float64', 'float32']))
    .option('--peers', 'run the peers too')
    .option('--json', 'print one JSON object')
    .action(one);
  bench
    .command('list')
    .description('name the cases')
    .action(() => console.log(caseTable()));
  bench
    .command('page')
    .description('measure the cases beside their peers, and write docs/benchmarks.md')
    .argument('[names...]', 'sections or cases to measure again (default: all)')
    .option('--resume', 'leave out what this machine has measured today')
    .option('--render', 'write the page from the saved results, and measure nothing')
    .option('--out <folder>', 'keep the results and the page here, and leave the committed ones alone')
    .action(page);
  bench
    .command('survey')
    .description('time every feature through the library, the command and Chromium')
    .argument('[features...]', 'default: all')
    .addOption(new Option('--size <names...>').choices(SIZES))
    .addOption(new Option('--route <names...>').choices(ROUTE_NAMES))
    .option('--limit <seconds>', 'after which a cell has failed (default: 60)', count)
    .option('--keep <folder>', 'leave the inputs there')
    .option('--json', 'print the rows as JSON')
    .action(printSurvey);
  return bench;
}

export async function main(args: readonly string[]): Promise<void> {
  try {
    await program().parseAsync(args, { from: 'user' });
  } catch (error) {
    console.error((error as Error).message);
    process.exitCode = error instanceof InputError ? BAD_INPUT : 1;
  }
}
