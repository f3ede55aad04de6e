import { promisify } from 'node:util';
import {
  lower,
  perKernel,
  tileProgram,
  type Batch,
  type Device,
  type Executable,
} from '@kolmo/kernel/target';
import { loadLibrary } from '../koffi.js';
import { cachedLibrary, defaultCacheDirectory, openCache } from './cache.js';
import { findCompiler } from './compiler.js';
import { printC } from './source.js';

export interface NativeOptions {
  /** The compiler's name or path. Default: the `CC` environment variable, or `cc`. */
  readonly compiler?: string;
  /** The processor to build for, as the compiler names it. Default: this one. */
  readonly cpu?: string;
  /** Default: `KOLMO_CACHE`, or `kolmo` in the user's cache folder. */
  readonly cacheDirectory?: string;
}

const RUN = 'int run(int, int, int, const double *, double **, double **, double *, int)';

function load(library: string, sumCount: number): Executable {
  const run = loadLibrary(library).func(RUN);
  const runAside = promisify(run.async) as (...args: unknown[]) => Promise<number>;
  const prepare = (
    batch: Batch,
    outputs: readonly Float64Array[],
  ): { sums: Float64Array; args: unknown[] } => {
    const { firstRow, rows, blockRows, parameters, columns } = batch;
    const sums = new Float64Array(Math.ceil(rows / blockRows) * sumCount);
    return { sums, args: [firstRow, rows, blockRows, parameters, columns, outputs, sums] };
  };
  const finish = (finished: number, { sums }: { sums: Float64Array }): Float64Array => {
    if (finished) return sums;
    throw new Error('The native device could get no memory or no thread for a kernel.');
  };
  return {
    run(batch, outputs) {
      const call = prepare(batch, outputs);
      return finish(run(...call.args, 0), call);
    },
    async runParallel(batch, outputs, threads) {
      // Holding `call` across the wait keeps its arrays from being collected while C uses them.
      const call = prepare(batch, outputs);
      const blocks = Math.ceil(batch.rows / batch.blockRows);
      return finish(await runAside(...call.args, Math.min(threads, blocks)), call);
    },
  };
}

/** Runs kernels as C built by the system's compiler. Throws an `InputError` if there is none. */
export function createNativeDevice(options: NativeOptions = {}): Device {
  const compiler = findCompiler(options.compiler ?? (process.env.CC || 'cc'), options.cpu ?? 'native');
  const cache = options.cacheDirectory ?? defaultCacheDirectory();
  openCache(cache);
  const { vectorBytes, features } = compiler;
  return {
    name: 'native',
    features,
    speed: 8e8 * vectorBytes,
    threaded: true,
    compile: perKernel((kernel, precision) => {
      const tiling = { group: vectorBytes / 4, tile: 64, stage: 48 };
      const program = tileProgram(lower(kernel, precision, vectorBytes === 64 ? 32 : 16), tiling);
      return load(cachedLibrary(openCache(cache), compiler, printC(program, vectorBytes)), program.sums);
    }),
  };
}
