import type { Program } from '../lowering/program.js';
import type { Executable } from '../runtime/device.js';
import { interpret } from './interpreter.js';
import { hostWasm, type WasmLayout } from './wasm-host.js';

/** A compiled kernel that can be posted to a worker, which then needs no compiler of its own. */
export type Portable = { readonly id: number } & (
  | { readonly program: Program }
  | { readonly module: WebAssembly.Module; readonly layout: WasmLayout }
);

export const loadPortable = (portable: Portable): Executable =>
  'program' in portable ? interpret(portable.program) : hostWasm(portable.module, portable.layout);
