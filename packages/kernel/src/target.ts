// What a package needs to add a device: the lowered program, and the interface to implement.
export type { Precision, ValueType } from './graph/node.js';
export { lower } from './lowering/lower.js';
export * from './lowering/program.js';
export { tileProgram, type TiledProgram } from './lowering/tiling.js';
export { perKernel, type Batch, type Device, type DeviceChooser, type Executable } from './runtime/device.js';
export type { Chain, ChainStage, Copy } from './runtime/device.js';
// For an executor that takes tasks from elsewhere.
export { runTask } from './runtime/task.js';
// For a device that runs the graph itself, a whole batch at a time.
export { isFunction, isPrimitive, loopParts, type FunctionOp, type PrimitiveOp } from './graph/node.js';
export { bitFunction, scalarFunction } from './graph/scalar.js';
export { Scopes } from './graph/scopes.js';
export { kernelGraph } from './kernel.js';
export { signatureOf } from './lowering/signature.js';
// For a routine in WebAssembly whose lanes are not rows.
export {
  control,
  encodeModule,
  f64,
  f64x2,
  i32,
  i32x4,
  local,
  v128,
  type Code,
} from './targets/wasm-binary.js';
export { increase } from './targets/wasm-locals.js';
