// Runs the programs in peers/, each of which prints one JSON line per peer.
import { spawnSync } from 'node:child_process';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { InputError } from '@kolmo/kernel/errors';
import { SIZE_NAMES } from './case.js';
import { caseNamed } from './cases/index.js';
import { type Settings, sizesFor } from './measure.js';

export interface PeerResult {
  readonly peer: string;
  readonly version: string;
  readonly threads: number;
  readonly seconds: number;
  readonly compileSeconds: number;
  readonly value: number | readonly number[];
  readonly error?: number;
  readonly standardError?: number;
  /** The peer ran this many times fewer paths, and its times are multiplied back. */
  readonly scaledBy?: number;
}

export type Command = readonly [program: string, ...args: string[]];

const inPeers = (file: string): string => fileURLToPath(new URL(`../peers/${file}`, import.meta.url));

/** Refuses settings under which the peers would solve another problem, or have more cores. */
export function peerCommand(name: string, settings: Settings): Command {
  const { peerCase, gpuPeer } = caseNamed(name);
  const { device, precision = 'float64' } = settings;
  if (device === 'cuda' && gpuPeer) {
    const flags = Object.entries({ ...sizesFor(name, settings), precision });
    const [file, ...own] = gpuPeer;
    return ['python3', '-B', inPeers(file), ...own, ...flags.map(([flag, value]) => `--${flag}=${value}`)];
  }
  if (!peerCase) throw new InputError(`${name} has no peers.`);
  const changed = [...SIZE_NAMES, 'threads' as const].find((flag) => settings[flag] !== undefined);
  if (changed || precision !== 'float64') {
    throw new InputError(
      `The peers run ${name} at its own size, in float64, on all cores. Leave out --${changed ?? 'precision'} or --peers.`,
    );
  }
  return [inPeers('run'), peerCase];
}

/** So that a run that hangs does not hold up the others for ever. */
const MOST_SECONDS = 660;

/** What a program prints, one JSON value a line. Its complaints go straight to the user. */
export function jsonLines<Line>([program, ...args]: Command): Line[] {
  const { stdout, status, signal, error } = spawnSync(program, args, {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
    timeout: 1000 * MOST_SECONDS,
  });
  if (status !== 0) {
    const words = [program, ...args].map((word) => basename(word)).join(' ');
    const code = (error as NodeJS.ErrnoException | undefined)?.code;
    throw new Error(`\`${words}\` ended with ${code ?? signal ?? `exit code ${status}`}`);
  }
  return stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as Line);
}

const camelCase = (key: string): string =>
  key.replace('stderr', 'standard_error').replaceAll(/_(.)/g, (_, letter: string) => letter.toUpperCase());

export const runPeers = (command: Command): PeerResult[] =>
  jsonLines<object>(command).map(
    (line) =>
      Object.fromEntries(
        Object.entries(line).map(([key, value]) => [camelCase(key), value]),
      ) as object as PeerResult,
  );
