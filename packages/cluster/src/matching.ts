// Bits repeat only between machines that are alike. What a task needs, what a worker has, and how the two differ.
import { chooseDevice, InputError, type Device, type RoutineOptions } from '@kolmo/kernel';
import { autoDevice, deviceByName, type DeviceName } from '@kolmo/native';
import { ClusterError } from './errors.js';
import type { Needs, Profile } from './protocol.js';
import { installedVersions } from './versions.js';

/** Routines also compute in JavaScript, whose `Math` differs between engines and processors. */
const NODE = `${parseInt(process.versions.node)} on ${process.arch}`;

const OFFERS: Readonly<Record<DeviceName, readonly DeviceName[]>> = {
  js: ['js'],
  wasm: ['js', 'wasm'],
  native: ['js', 'wasm', 'native', 'auto'],
  auto: ['js', 'wasm', 'native', 'auto'],
  cuda: ['js', 'wasm', 'native', 'auto', 'cuda'],
};

/** What `auto` takes for the longest jobs: `native`, if this machine has a compiler. */
let fastest: Device | undefined;
const hasNative = (): boolean => (fastest ??= autoDevice(Infinity)).name === 'native';

const featuresOf = (name: DeviceName): string =>
  name === 'auto'
    ? `${featuresOf('wasm')}, ${featuresOf('native')}`
    : (deviceByName(name) as Device).features;

export const kernelNeeds = (device: string, features: string): Needs => ({
  versions: installedVersions(),
  device,
  features,
});

export function routineNeeds({ device }: RoutineOptions): Needs {
  if (device === autoDevice && hasNative()) return { ...kernelNeeds('auto', featuresOf('auto')), node: NODE };
  if (typeof device === 'function' && device !== autoDevice) {
    const message =
      'device is a function, which a cluster cannot run. Give a device, its name or autoDevice.';
    throw new InputError(message, { field: 'device' });
  }
  const { name, features } = chooseDevice({ device }, 0);
  return { ...kernelNeeds(name, features), node: NODE };
}

/** Throws an `InputError` if this machine lacks the device. */
export function profileOf(name: string, threads: number, device: DeviceName): Profile {
  deviceByName(device);
  const offered = OFFERS[device].filter((each) => (each !== 'native' && each !== 'auto') || hasNative());
  const devices = Object.fromEntries(offered.map((each) => [each, featuresOf(each)]));
  return { name, threads, versions: installedVersions(), node: NODE, devices };
}

export function checkMatch({ name, versions, node, devices }: Profile, needs: Needs): void {
  const refuse = (what: string, has: string, wanted: string, fix: string): never => {
    throw new ClusterError(
      `The worker ${name} has ${what} ${has}, and this job needs ${wanted}, so results could differ. ${fix}, or stop that worker.`,
    );
  };
  const { device } = needs;
  const inWasm = 'Run the job with --device wasm';
  for (const each of Object.keys({ ...versions, ...needs.versions })) {
    const [has, wanted] = [versions[each] ?? 'none', needs.versions[each] ?? 'none'];
    if (has !== wanted) refuse(`${each} version`, has, wanted, 'Install the same versions');
  }
  if (needs.node && node !== needs.node) refuse('Node', node, needs.node, 'Install the same Node');
  if (!Object.hasOwn(devices, device))
    refuse(
      'the devices',
      Object.keys(devices).join(', '),
      device,
      'Give the job and the worker the same --device',
    );
  if (devices[device] !== needs.features) {
    const fix = device === 'wasm' ? 'Install the same Node' : inWasm;
    refuse(`the ${device} features`, `"${devices[device]}"`, `"${needs.features}"`, fix);
  }
}
