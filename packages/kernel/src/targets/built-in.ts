// The two devices that need nothing installed.
import { InputError } from '../errors.js';
import type { Precision } from '../graph/node.js';
import type { Kernel } from '../kernel.js';
import { lower } from '../lowering/lower.js';
import { tileProgram } from '../lowering/tiling.js';
import { perKernel, type Device } from '../runtime/device.js';
import { loadPortable, type Portable } from './portable.js';
import { encodeModule, f64x2, local, v128, type Operation } from './wasm-binary.js';
import { printWasm } from './wasm-program.js';
import { GROUP } from './wasm-values.js';

export type BuiltInName = 'js' | 'wasm';

let compiledCount = 0;

function compiles(ternary: Operation): boolean {
  const x = local.get(4);
  const bytes = encodeModule([{ locals: ['v128'], body: local.set(4, ternary(x, x, x)) }]);
  try {
    return !!new WebAssembly.Module(bytes);
  } catch {
    // An old engine, or a content security policy that forbids WebAssembly.
    return false;
  }
}

let simd: 'none' | 'simd' | 'relaxed-simd' | undefined;

export function simdSupport(): NonNullable<typeof simd> {
  simd ??= compiles(f64x2.relaxed_madd) ? 'relaxed-simd' : compiles(v128.bitselect) ? 'simd' : 'none';
  return simd;
}

function compileWasm(kernel: Kernel, precision: Precision, fuses: boolean): Portable {
  const tiling = { group: GROUP, tile: 64, stage: 12 };
  const program = tileProgram(lower(kernel, precision, { vectorRegisters: 16, outerSums: true }), tiling);
  const { bytes, layout } = printWasm(program, fuses);
  return { id: compiledCount++, module: new WebAssembly.Module(bytes), layout };
}

export const portables = {
  js: /* @__PURE__ */ perKernel((kernel, precision: Precision): Portable => ({
    id: compiledCount++,
    program: lower(kernel, precision),
  })),
  wasm: /* @__PURE__ */ perKernel((kernel, precision: Precision) =>
    compileWasm(kernel, precision, simdSupport() === 'relaxed-simd'),
  ),
};

const devices: Partial<Record<BuiltInName, Device>> = {};

export function builtInDevice(name: BuiltInName): Device {
  if (name === 'wasm' && simdSupport() === 'none') {
    throw new InputError('WebAssembly SIMD is missing or forbidden here. Use the device "js" or "auto".', {
      field: 'device',
    });
  }
  return (devices[name] ??= {
    name,
    features: name === 'js' ? 'none' : simdSupport(),
    speed: name === 'js' ? 2e8 : 1e10,
    compile: perKernel((kernel, precision) => loadPortable(portables[name](kernel, precision))),
  });
}

/**
 * WebAssembly that never fuses a product with a sum, so that arithmetic has JavaScript's bits on every machine.
 * It runs on the calling thread, and is undefined where WebAssembly is forbidden.
 */
export function unfusedDevice(): Device | undefined {
  if (simdSupport() === 'none') return undefined;
  return {
    ...builtInDevice('wasm'),
    features: 'simd',
    compile: perKernel((kernel, precision) => loadPortable(compileWasm(kernel, precision, false))),
  };
}

export const isBuiltIn = (device: Device): boolean => devices[device.name as BuiltInName] === device;
