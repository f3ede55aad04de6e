// A case as an entry. Each run has a process of its own, so that none inherits another's compiled code.
import { fileURLToPath } from 'node:url';
import { caseNamed } from '../cases/index.js';
import type { Measurement, Settings } from '../measure.js';
import { jsonLines, peerCommand, runPeers } from '../peers.js';
import type { Comparison } from '../tables.js';
import type { Entry, Need } from './section.js';

const BIN = fileURLToPath(new URL('../../bin/bench.js', import.meta.url));

export const DEVICES = ['wasm', 'native'] as const;

export interface Plan {
  /** By default one on each of `DEVICES`. */
  readonly runs?: readonly Settings[];
  /** By default those that the case does not borrow from another. They run as the first of `runs` does. */
  readonly peers?: boolean;
  /** For a case that stands on the page more than once. */
  readonly name?: string;
  readonly needs?: Need | undefined;
}

function measureApart(name: string, settings: Settings): Measurement {
  const flags = Object.entries(settings).map(([flag, value]) => `--${flag}=${value}`);
  return jsonLines<Measurement>([process.execPath, BIN, name, ...flags, '--json'])[0];
}

const isPlain = (value: unknown): boolean =>
  typeof value !== 'object' || (Array.isArray(value) && value.every((each) => typeof each === 'number'));

/** Without its nested details, such as Greeks and validation. */
const flat = <Result extends object>(result: Result): Result =>
  Object.fromEntries(Object.entries(result).filter(([, value]) => isPlain(value))) as Result;

/** `More` is what the case's `judge` gives besides the usual: numbers, lists of them, or words. */
export function timed<More = object>(name: string, plan: Plan = {}): Entry<Comparison<More>> {
  const { isPlainJavaScript, peerCase } = caseNamed(name);
  const { peers = peerCase === name } = plan;
  const runs = plan.runs ?? (isPlainJavaScript ? [{}] : DEVICES.map((device) => ({ device })));
  return {
    name: plan.name ?? name,
    needs: plan.needs,
    measure: () => ({
      own: runs.map((settings) => flat(measureApart(name, settings)) as Measurement & More),
      peers: peers ? runPeers(peerCommand(name, runs[0])).map(flat) : [],
    }),
  };
}

/** One run, on the device that `auto` picks. */
export const solved = <More = object>(name: string, needs?: Need): Entry<Comparison<More>> =>
  timed(name, { runs: [{}], needs });
