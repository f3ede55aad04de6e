import { availableParallelism } from 'node:os';
import { promisify } from 'node:util';
import type { Kernel } from '@kolmo/kernel';
import { InputError } from '@kolmo/kernel/errors';
import {
  lower,
  perKernel,
  tileProgram,
  type Batch,
  type Device,
  type Executable,
  type Precision,
} from '@kolmo/kernel/target';
import type { Library } from '../koffi.js';
import { takingTurns } from '../turns.js';
import { cachedLibrary, cachedLibraryAside, defaultCacheDirectory, openCache } from './cache.js';
import { findCompiler, type Compiler } from './compiler.js';
import { printC } from './source.js';
import { team } from './threads.js';

export interface NativeOptions {
  /** The compiler's name or path. Default: the `CC` environment variable, or `cc`. */
  readonly compiler?: string;
  /** The processor to build for, as the compiler names it. Default: this one. */
  readonly cpu?: string;
  /** Default: `KOLMO_CACHE`, or `kolmo` in the user's cache folder. */
  readonly cacheDirectory?: string;
}

const RUN = 'int run(int, int, int, const double *, double **, double **, double *, int)';
const RUN_NOW = 'int runNow(int, int, int, const double *, double **, double **, double *, int, void *)';

/** koffi refuses more than 256 calls at once, and few of those would have a thread to wait on. */
const inTurn = takingTurns(64);

/** The library is held for as long as `share`, which points into it. */
interface Team {
  readonly library: Library;
  readonly share: unknown;
}

interface Build {
  executable?: Executable;
  running?: Promise<void>;
}

function load(library: Library, sumCount: number, helpers: Team): Executable {
  const run = library.func(RUN);
  const runNow = library.func(RUN_NOW);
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
    runNow({ firstRow, rows, blockRows, parameters, columns }, outputs, sums, threads) {
      const sharers = Math.min(threads, Math.ceil(rows / blockRows));
      finish(runNow(firstRow, rows, blockRows, parameters, columns, outputs, sums, sharers, helpers.share), {
        sums,
      });
    },
    runParallel: (batch, outputs, threads) =>
      inTurn(async () => {
        // Holding `call` across the wait keeps its arrays from being collected while C uses them.
        const call = prepare(batch, outputs);
        const blocks = Math.ceil(batch.rows / batch.blockRows);
        return finish(await runAside(...call.args, Math.min(threads, blocks)), call);
      }),
  };
}

/** A compiler may lack its linker, or a folder forbid running code. Known now, `auto` can still take wasm. */
function buildTeam(directory: string, compiler: Compiler): Team {
  try {
    const library = cachedLibrary(directory, compiler, team);
    return { library, share: library.func('void *addressOfShare()')() };
  } catch (cause) {
    const problem = `The native device cannot build and load code here: ${(cause as Error).message}`;
    throw new InputError(`${problem}\nUse the device "wasm".`, { field: 'device' }, { cause });
  }
}

/** Runs kernels as C built by the system's compiler. Throws an `InputError` if there is none. */
export function createNativeDevice(options: NativeOptions = {}): Device {
  const compiler = findCompiler(options.compiler ?? (process.env.CC || 'cc'), options.cpu ?? 'native');
  const cache = options.cacheDirectory ?? defaultCacheDirectory();
  const helpers = buildTeam(openCache(cache), compiler);
  const { vectorBytes, features } = compiler;
  const buildOf = perKernel<Precision, Build>(() => ({}));
  const onFreeCore = takingTurns(availableParallelism());

  function sourceOf(kernel: Kernel, precision: Precision): { source: string; sums: number } {
    const tiling = { group: vectorBytes / 4, tile: 64, stage: 96 };
    const machine = { vectorRegisters: vectorBytes === 64 ? 32 : 16, outerSums: true } as const;
    const program = tileProgram(lower(kernel, precision, machine), tiling);
    return { source: printC(program, vectorBytes), sums: program.sums };
  }

  async function buildAside(kernel: Kernel, precision: Precision, signal?: AbortSignal): Promise<void> {
    const build = buildOf(kernel, precision);
    // Another call's build may be cancelled, which must not fail this one.
    while (build.running) await build.running.catch(() => {});
    if (build.executable) return;
    build.running = onFreeCore(async () => {
      signal?.throwIfAborted();
      const { source, sums } = sourceOf(kernel, precision);
      const built = await cachedLibraryAside(openCache(cache), compiler, source, signal);
      build.executable ??= load(built, sums, helpers);
    }).finally(() => (build.running = undefined));
    return build.running;
  }

  return {
    name: 'native',
    features,
    speed: 8e8 * vectorBytes,
    threaded: true,
    compile(kernel, precision) {
      const build = buildOf(kernel, precision);
      if (build.executable) return build.executable;
      const { source, sums } = sourceOf(kernel, precision);
      return (build.executable = load(cachedLibrary(openCache(cache), compiler, source), sums, helpers));
    },
    prepare: (kernel, precision, signal) =>
      buildOf(kernel, precision).executable ? undefined : buildAside(kernel, precision, signal),
  };
}
