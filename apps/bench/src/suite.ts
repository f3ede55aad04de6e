// Many runs, each in a process of its own so that none inherits another's compiled code.
import { availableParallelism, cpus } from 'node:os';
import { fileURLToPath } from 'node:url';
import type { DeviceName } from '@kolmo/native';
import { caseNamed, cases } from './cases/index.js';
import { type Measurement, type Settings, sizesFor } from './measure.js';
import { jsonLines, peerCommand, runPeers } from './peers.js';
import type { Comparison } from './tables.js';

const BIN = fileURLToPath(new URL('../bin/bench.js', import.meta.url));
const SCALED_CASES = ['heston-mc', 'basket-greeks', 'lsm-pricing'];

export const describeMachine = (): string =>
  `${cpus()[0].model.trim()}, ${availableParallelism()} cores, Node ${process.versions.node}`;

function measureApart(name: string, settings: Settings): Measurement {
  const args = [name, ...Object.entries(settings).map(([flag, value]) => `--${flag}=${value}`)];
  console.error(args.join(' '));
  return jsonLines<Measurement>([process.execPath, BIN, ...args, '--json'])[0];
}

export function compareAll(devices: readonly DeviceName[], withPeers: boolean): Comparison[] {
  const names = Object.keys(cases).filter((name) => !cases[name].isReference);
  return names.map((name) => {
    const own = devices
      .slice(0, caseNamed(name).isPlainJavaScript ? 1 : undefined)
      .map((device) => measureApart(name, { device }));
    // A case that borrows another's peers stands next to it in the table.
    const hasOwnPeers = withPeers && caseNamed(name).peerCase === name;
    return { own, peers: hasOwnPeers ? runPeers(peerCommand(name, {})) : [] };
  });
}

/** For each case and device: the usual run, then one thread, then ten times each size. */
export function scaleAll(devices: readonly DeviceName[]): Measurement[][] {
  return SCALED_CASES.flatMap((name) => {
    const larger = Object.entries(sizesFor(name, {})).map(([size, usual]) => ({ [size]: 10 * usual }));
    return devices.map((device) =>
      [{}, { threads: 1 }, ...larger].map((change) => measureApart(name, { device, ...change })),
    );
  });
}
