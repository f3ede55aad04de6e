// The few calls of NVIDIA's driver API that running PTX takes. Each throws if it fails.
import { promisify } from 'node:util';
import { InputError } from '@kolmo/kernel/errors';
import { loadLibrary, type Library } from '../koffi.js';

const prototypes = {
  cuInit: 'uint',
  cuDriverGetVersion: '_Out_ int *',
  cuDeviceGet: '_Out_ int *, int',
  cuDeviceGetName: 'uint8_t *, int, int',
  cuDeviceGetAttribute: '_Out_ int *, int, int',
  cuDeviceTotalMem_v2: '_Out_ size_t *, int',
  cuDevicePrimaryCtxRetain: '_Out_ void **, int',
  cuCtxSetCurrent: 'void *',
  cuModuleLoadData: '_Out_ void **, const char *',
  cuModuleUnload: 'void *',
  cuModuleGetFunction: '_Out_ void **, void *, const char *',
  cuFuncSetAttribute: 'void *, int, int',
  cuOccupancyMaxActiveBlocksPerMultiprocessor: '_Out_ int *, void *, int, size_t',
  cuMemAlloc_v2: '_Out_ uint64_t *, size_t',
  cuMemFree_v2: 'uint64_t',
  cuMemsetD32Async: 'uint64_t, uint, size_t, uintptr_t',
  cuMemcpyHtoD_v2: 'uint64_t, const void *, size_t',
  cuMemcpyDtoH_v2: 'void *, uint64_t, size_t',
  cuLaunchKernel: 'void *, uint, uint, uint, uint, uint, uint, uint, uintptr_t, void **, void *',
  cuStreamBeginCapture_v2: 'uintptr_t, int',
  cuStreamEndCapture: 'uintptr_t, _Out_ void **',
  cuGraphInstantiateWithFlags: '_Out_ void **, void *, uint64_t',
  cuGraphLaunch: 'void *, uintptr_t',
  cuGraphDestroy: 'void *',
  cuGraphExecDestroy: 'void *',
  cuEventCreate: '_Out_ void **, uint',
  cuEventRecord: 'void *, void *',
  cuEventSynchronize: 'void *',
  cuEventDestroy_v2: 'void *',
};

type Name = keyof typeof prototypes;

export interface Driver {
  call(name: Name, ...args: unknown[]): void;
  /** For a call whose first argument is where it puts its answer. */
  get<Answer>(name: Name, ...args: unknown[]): Answer;
  /** Waits on another thread. */
  callAside(name: Name, ...args: unknown[]): Promise<void>;
}

export function missingCuda(cause: unknown): InputError {
  const message = `The cuda device needs an NVIDIA GPU and its driver: ${(cause as Error).message}`;
  return new InputError(
    `${message.replace(/\.?$/, '.')} Use the device "auto" instead.`,
    { field: 'device' },
    { cause },
  );
}

export function openDriver(): Driver {
  const library: Library = loadLibrary(process.platform === 'win32' ? 'nvcuda.dll' : 'libcuda.so.1');
  const functions = Object.fromEntries(
    Object.entries(prototypes).map(([name, args]) => [name, library.func(`int ${name}(${args})`)]),
  );
  const errorText = library.func('int cuGetErrorString(int, _Out_ const char **)');
  const check = (name: Name, status: number): void => {
    if (status === 0) return;
    const text = [null];
    errorText(status, text);
    throw new Error(`${name} failed with CUDA error ${status}: ${text[0] ?? 'unknown error'}.`);
  };
  return {
    call: (name, ...args) => check(name, functions[name](...args)),
    get<Answer>(name: Name, ...args: unknown[]): Answer {
      const answer = [null];
      check(name, functions[name](answer, ...args));
      return answer[0] as Answer;
    },
    async callAside(name, ...args) {
      check(
        name,
        await (promisify(functions[name].async) as (...given: unknown[]) => Promise<number>)(...args),
      );
    },
  };
}
