import { InputError } from '@kolmo/kernel/errors';
import { type DeviceName, deviceNames } from '@kolmo/native';
import { Command, InvalidArgumentError, Option } from 'commander';
import { measure, type Settings } from './measure.js';
import { peerCommand, runPeers } from './peers.js';
import { compareAll, describeMachine, scaleAll } from './suite.js';
import { caseTable, comparisonTable, scalingTable } from './tables.js';

interface Flags {
  readonly json?: boolean;
  readonly peers?: boolean;
}

type SuiteFlags = Flags & { readonly device: DeviceName[] };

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

function printSuite<Results>({ json }: Flags, results: Results, table: (results: Results) => string): void {
  const machine = describeMachine();
  console.log(json ? JSON.stringify({ machine, results }) : `${machine}\n\n${table(results)}`);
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
  const suite = (name: string, description: string): Command =>
    bench
      .command(name)
      .description(description)
      .addOption(new Option('--device <names...>').choices(deviceNames).default(['wasm', 'native']))
      .option('--json', 'print one JSON object');

  bench
    .command('list')
    .description('name the cases')
    .action(() => console.log(caseTable()));
  suite('all', 'time every case')
    .option('--peers', 'run the peers too')
    .action((flags: SuiteFlags) =>
      printSuite(flags, compareAll(flags.device, !!flags.peers), comparisonTable),
    );
  suite('scaling', 'time simulations on one thread and at ten times their size').action((flags: SuiteFlags) =>
    printSuite(flags, scaleAll(flags.device), scalingTable),
  );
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
