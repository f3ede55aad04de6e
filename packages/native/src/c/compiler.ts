// Finds the system's C compiler and runs it, never through a shell.
import { execFile, spawnSync } from 'node:child_process';
import { InputError } from '@kolmo/kernel/errors';

export interface Compiler {
  readonly vectorBytes: number;
  /** A short name for the compiler and the instructions it may use. */
  readonly features: string;
  /** Everything about it that can change the code it makes. */
  readonly identity: string;
  buildSync(source: string, library: string): void;
  build(source: string, library: string, signal?: AbortSignal): Promise<void>;
}

// oxfmt-ignore
const FLAGS = [
  '-pipe', '-shared', '-fPIC', '-pthread', '-w', '-fwrapv', '-fno-strict-aliasing',
  '-ffp-contract=fast', '-fno-math-errno', '-fno-trapping-math',
];

/** Fails unless the compiler has what generated code needs: GCC 12 and any recent Clang do. */
const PROBE = `#include <pthread.h>
#if !__has_builtin(__builtin_shufflevector)
#error "it is too old: GCC 12 or Clang is needed"
#endif
`;

/** GCC then builds in under half the time of -O2, and wide vectors run as fast: they need little optimising. */
// oxfmt-ignore
const QUICK_GCC = [
  // The second fuses products with sums.
  '-O1', '-fexpensive-optimizations', '-fira-region=one', '-fno-dse', '-fno-forward-propagate', '-fno-ipa-modref',
  '-fno-tree-bit-ccp', '-fno-tree-dominator-opts', '-fno-tree-dse', '-fno-tree-pta', '-fno-tree-reassoc',
  '-fno-tree-sink', '-fno-tree-slsr',
];

const FROM_INPUT = ['-x', 'c', '-'];
const brief = (message: string | undefined): string | undefined => message?.trim().slice(0, 2000);

function invoke(command: string, args: string[], source: string): { output: string; failure?: string } {
  const { stdout, stderr, status, error } = spawnSync(command, args, { input: source, encoding: 'utf8' });
  const failure = brief(stderr) || error?.message || `exit status ${status}`;
  return { output: stdout, failure: status === 0 ? undefined : failure };
}

export function findCompiler(command: string, cpu: string): Compiler {
  const common = [...FLAGS, `${process.arch === 'arm64' ? '-mcpu' : '-march'}=${cpu}`];
  const { output: macros, failure } = invoke(command, [...common, ...FROM_INPUT, '-dM', '-E'], PROBE);
  if (failure) {
    const advice = 'Install GCC or Clang, name one in the CC environment variable, or use the device "wasm".';
    throw new InputError(`The native device cannot use the C compiler "${command}": ${failure}. ${advice}`, {
      field: 'device',
    });
  }
  const has = (feature: string): boolean => macros.includes(`#define __${feature.toUpperCase()}__ `);
  const version = /#define __VERSION__ "(.*)"/.exec(macros)?.[1];
  const vectorBytes = has('avx512f') ? 64 : has('avx2') ? 32 : 16;
  const flags = [...common, ...(vectorBytes > 16 && !macros.includes('__clang__') ? QUICK_GCC : ['-O2'])];
  const argsFor = (library: string): string[] => [...flags, ...FROM_INPUT, '-o', library, '-lm'];
  const failed = (why: string): Error => new Error(`The C compiler "${command}" failed on a kernel: ${why}`);
  return {
    vectorBytes,
    features: [process.arch, ...['avx512f', 'avx2', 'fma'].filter(has), `cc ${version}`].join(', '),
    identity: `${flags.join(' ')}\n${macros}`,
    buildSync(source, library) {
      const built = invoke(command, argsFor(library), source);
      if (built.failure) throw failed(built.failure);
    },
    build: (source, library, signal) =>
      new Promise((resolve, reject) => {
        const child = execFile(command, argsFor(library), { signal }, (error, _, stderr) => {
          if (!error) resolve();
          else reject(signal?.aborted ? signal.reason : failed(brief(stderr) || error.message));
        });
        // A compiler that stops reading says why as it exits.
        child.stdin!.on('error', () => {}).end(source);
      }),
  };
}
