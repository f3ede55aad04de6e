// Pieces of the WebAssembly routines that a kernel cannot express, since their lanes are not rows.
import { encodeModule, type Code } from '@kolmo/kernel/target';

export const each = (count: number, code: (k: number) => Code): Code =>
  Array.from({ length: count }, (_, k) => code(k)).join('');

export type Routine = (a: number, b: number, c: number, d: number) => void;

/** Its locals follow the four arguments: the integers, and then the vectors. */
export function routineIn(
  memory: WebAssembly.Memory,
  integers: number,
  vectors: number,
  body: Code,
): Routine {
  const locals = [...Array<'i32'>(integers).fill('i32'), ...Array<'v128'>(vectors).fill('v128')];
  const module = new WebAssembly.Module(encodeModule([{ locals, body }]));
  return new WebAssembly.Instance(module, { host: { memory } }).exports.run as Routine;
}
