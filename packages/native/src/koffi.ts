import { createRequire } from 'node:module';
import type Koffi from 'koffi';

export type Library = ReturnType<typeof Koffi.load>;

/** Opens a shared library. koffi itself loads only now, so that a run on wasm never pays for it. */
export function loadLibrary(path: string): Library {
  return (createRequire(import.meta.url)('koffi') as typeof Koffi).load(path);
}
