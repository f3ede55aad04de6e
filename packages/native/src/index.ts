import { chooseDevice, InputError, type Device, type DeviceChooser } from '@kolmo/kernel';
import { createNativeDevice } from './c/device.js';
import { createCudaDevice } from './cuda/device.js';

export { createNativeDevice, type NativeOptions } from './c/device.js';
export { createCudaDevice } from './cuda/device.js';

/** Operations that take WebAssembly about as long as the compiler takes to build a kernel. */
const WORK_THAT_REPAYS_A_BUILD = 5e9;
/** A large kernel takes longer to build: this much for each operation in its code. */
const WORK_FOR_EACH_OPERATION = 2.5e6;

let native: Device | undefined;
let cuda: Device | undefined;

/** The shared `native` device: generated C, built by the system's compiler. */
export const nativeDevice = (): Device => (native ??= createNativeDevice());

/** The shared `cuda` device, on the first GPU. */
export const cudaDevice = (): Device => (cuda ??= createCudaDevice());

/** Native code for jobs large enough to repay building it, if that is possible here; otherwise WebAssembly. */
export const autoDevice: DeviceChooser = (work, codeSize = 0) => {
  try {
    if (work >= Math.max(WORK_THAT_REPAYS_A_BUILD, WORK_FOR_EACH_OPERATION * codeSize)) return nativeDevice();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  return chooseDevice({}, work);
};

export const deviceNames = ['auto', 'js', 'wasm', 'native', 'cuda'] as const;
export type DeviceName = (typeof deviceNames)[number];

/** The value of the `device` option for a name that a user typed. A missing device is an `InputError`. */
export function deviceByName(name: DeviceName): Device | DeviceChooser {
  if (name === 'auto') return autoDevice;
  if (name === 'native') return nativeDevice();
  if (name === 'cuda') return cudaDevice();
  if (name === 'js' || name === 'wasm') return chooseDevice({ device: name }, 0);
  throw new InputError(`device must be one of ${deviceNames.join(', ')}, got ${JSON.stringify(name)}.`, {
    field: 'device',
  });
}
