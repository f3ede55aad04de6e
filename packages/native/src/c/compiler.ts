// Finds the system's C compiler and runs it, never through a shell.
import { spawnSync } from 'node:child_process';
import { InputError } from '@kolmo/kernel/errors';

export interface Compiler {
  readonly vectorBytes: number;
  /** A short name for the compiler and the instructions it may use. */
  readonly features: string;
  /** Everything about it that can change the code it makes. */
  readonly identity: string;
  build(source: string, library: string): void;
}

// oxfmt-ignore
const FLAGS = [
  '-O2', '-shared', '-fPIC', '-pthread', '-w', '-fwrapv', '-fno-strict-aliasing',
  '-ffp-contract=fast', '-fno-math-errno', '-fno-trapping-math',
];

/** Fails unless the compiler has what generated code needs: GCC 12 and any recent Clang do. */
const PROBE = `#include <pthread.h>
#if !__has_builtin(__builtin_shufflevector)
#error "it is too old: GCC 12 or Clang is needed"
#endif
`;

export function findCompiler(command: string, cpu: string): Compiler {
  const flags = [...FLAGS, `${process.arch === 'arm64' ? '-mcpu' : '-march'}=${cpu}`];
  const invoke = (source: string, ...args: string[]): { output: string; failure?: string } => {
    const result = spawnSync(command, [...flags, '-x', 'c', '-', ...args], {
      input: source,
      encoding: 'utf8',
    });
    const failure =
      result.stderr?.trim().slice(0, 2000) || result.error?.message || `exit status ${result.status}`;
    return { output: result.stdout, failure: result.status === 0 ? undefined : failure };
  };

  const { output: macros, failure } = invoke(PROBE, '-dM', '-E');
  if (failure) {
    const advice = 'Install GCC or Clang, name one in the CC environment variable, or use the device "wasm".';
    throw new InputError(`The native device cannot use the C compiler "${command}": ${failure}. ${advice}`, {
      field: 'device',
    });
  }
  const has = (feature: string): boolean => macros.includes(`#define __${feature.toUpperCase()}__ `);
  const version = /#define __VERSION__ "(.*)"/.exec(macros)?.[1];
  return {
    vectorBytes: has('avx512f') ? 64 : has('avx2') ? 32 : 16,
    features: [process.arch, ...['avx512f', 'avx2', 'fma'].filter(has), `cc ${version}`].join(', '),
    identity: `${flags.join(' ')}\n${macros}`,
    build(source, library) {
      const built = invoke(source, '-o', library, '-lm');
      if (built.failure) throw new Error(`The C compiler "${command}" failed on a kernel: ${built.failure}`);
    },
  };
}
