import { InputError } from '@kolmo/kernel/errors';
import { missingCuda, openDriver, type Driver } from './driver.js';

/** Numbers from `CUdevice_attribute`. */
const MULTIPROCESSOR_COUNT = 16;
const COMPUTE_CAPABILITY_MAJOR = 75;
const MAX_SHARED_MEMORY_PER_BLOCK_OPTIN = 97;
/** Memory up to this size is kept for the next call, since allocating takes longer than a short kernel. */
const KEPT_BYTES = 2 ** 28;

export interface Allocation {
  readonly address: bigint;
  readonly bytes: number;
}

/** One GPU: what it has, and its memory. */
export class Card {
  readonly driver: Driver;
  readonly description: string;
  readonly multiprocessors: number;
  readonly totalBytes: number;
  /** The most shared memory that a block may ask for. */
  readonly sharedBytes: number;
  readonly #context: unknown;
  #spare: Allocation | undefined;

  constructor(ordinal: number) {
    try {
      const driver = (this.driver = openDriver());
      driver.call('cuInit', 0);
      const device = driver.get<number>('cuDeviceGet', ordinal);
      const name = Buffer.alloc(256);
      driver.call('cuDeviceGetName', name, name.length, device);
      const model = name.toString('utf8', 0, name.indexOf(0));
      if (driver.get<number>('cuDeviceGetAttribute', COMPUTE_CAPABILITY_MAJOR, device) < 7) {
        throw new InputError(`${model} is older than compute capability 7.0.`);
      }
      this.description = `${model}, driver ${driver.get<number>('cuDriverGetVersion')}`;
      this.multiprocessors = driver.get('cuDeviceGetAttribute', MULTIPROCESSOR_COUNT, device);
      this.sharedBytes = driver.get('cuDeviceGetAttribute', MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, device);
      this.totalBytes = Number(driver.get('cuDeviceTotalMem_v2', device));
      this.#context = driver.get('cuDevicePrimaryCtxRetain', device);
    } catch (error) {
      throw missingCuda(error);
    }
  }

  /** Directs this thread's driver calls to the card. Other code may have changed that since the last wait. */
  use(): Driver {
    this.driver.call('cuCtxSetCurrent', this.#context);
    return this.driver;
  }

  allocate(bytes: number): Allocation {
    const spare = this.#spare;
    this.#spare = undefined;
    if (spare && spare.bytes >= bytes) return spare;
    if (spare) this.use().call('cuMemFree_v2', spare.address);
    return { address: BigInt(this.use().get<number | bigint>('cuMemAlloc_v2', bytes)), bytes };
  }

  release(allocation: Allocation): void {
    if (this.#spare || allocation.bytes > KEPT_BYTES) this.use().call('cuMemFree_v2', allocation.address);
    else this.#spare = allocation;
  }
}
