import { InputError } from '@kolmo/kernel/errors';
import { perKernel, type Batch, type Device, type Executable } from '@kolmo/kernel/target';
import { takingTurns } from '../turns.js';
import { Card, type Allocation } from './card.js';
import { printPtx, type Ptx } from './ptx.js';
import { BLOCK_THREADS } from './routines.js';

/** The share of a card that working memory may take: of its total, so that bits do not depend on what is free. */
const MEMORY_SHARE = 1 / 4;
/** `CU_EVENT_DISABLE_TIMING`. */
const PLAIN_EVENT = 2;

/** A batch fills a card and may take a quarter of its memory, so many calls at once must queue. */
const inTurn = takingTurns(2);

function load(
  card: Card,
  { text, schedule, sumCount }: Ptx,
  unloader: FinalizationRegistry<unknown>,
): Executable {
  const { blockThreads, blockRows, blockBytes, blockSumBytes, reduceBlocks } = schedule;
  const affordable = Math.floor((MEMORY_SHARE * card.totalBytes) / Math.max(blockBytes, 1));
  if (affordable < 1) {
    throw new InputError(
      `This formula needs ${Math.ceil(blockBytes / blockRows)} bytes for each row, too many for ${card.description}.`,
    );
  }
  const driver = card.use();
  const module = driver.get('cuModuleLoadData', text);
  const [run, reduce] = ['run', 'reduce'].map((name) => driver.get('cuModuleGetFunction', module, name));
  const resident = driver.get<number>('cuOccupancyMaxActiveBlocksPerMultiprocessor', run, blockThreads, 0);
  const maxBlocks = Math.min(resident * card.multiprocessors, affordable);

  function launch(
    kernel: unknown,
    blocks: number,
    threads: number,
    addresses: bigint[],
    numbers: number[],
  ): void {
    const args = [...addresses.map((x) => BigUint64Array.of(x)), ...numbers.map((x) => Uint32Array.of(x))];
    driver.call('cuLaunchKernel', kernel, blocks, 1, 1, threads, 1, 1, 0, null, args, null);
  }

  /** Lays a batch out on the card: `start` sends it and sets it running, and `finish` fetches the results. */
  function prepare(
    batch: Batch,
    outputs: readonly Float64Array[],
  ): { memory: Allocation; start(): void; finish(): Float64Array } {
    const blocks = Math.min(maxBlocks, Math.ceil(batch.rows / blockRows));
    const sums = new Float64Array(sumCount);
    const [sent, fetched] = [
      [batch.parameters, ...batch.columns],
      [...outputs, sums],
    ];
    let end = blocks * blockBytes;
    const offsets = [...sent, ...fetched].map(({ byteLength }) => (end += byteLength) - byteLength);
    const memory = card.allocate(Math.max(end, 8));
    const addresses = offsets.map((offset) => memory.address + BigInt(offset));
    return {
      memory,
      start() {
        card.use();
        sent.forEach(
          (values, k) =>
            values.length && driver.call('cuMemcpyHtoD_v2', addresses[k], values, values.byteLength),
        );
        if (sums.length > 0) driver.call('cuMemsetD8_v2', memory.address, 0, blocks * blockSumBytes);
        launch(
          run,
          blocks,
          blockThreads,
          [addresses[0], addresses[1], memory.address],
          [batch.firstRow, batch.rows],
        );
        if (sums.length > 0)
          launch(reduce, reduceBlocks, BLOCK_THREADS, [memory.address, addresses.at(-1)!], [blocks]);
      },
      finish() {
        card.use();
        fetched.forEach(
          (values, k) =>
            values.length &&
            driver.call('cuMemcpyDtoH_v2', values, addresses[sent.length + k], values.byteLength),
        );
        return sums;
      },
    };
  }

  async function idle(): Promise<void> {
    const event = driver.get('cuEventCreate', PLAIN_EVENT);
    try {
      driver.call('cuEventRecord', event, null);
      await driver.callAside('cuEventSynchronize', event);
    } finally {
      driver.call('cuEventDestroy_v2', event);
    }
  }

  unloader.register(launch, module);
  return {
    run(batch, outputs) {
      const job = prepare(batch, outputs);
      try {
        job.start();
        return job.finish();
      } finally {
        card.release(job.memory);
      }
    },
    runParallel: (batch, outputs) =>
      inTurn(async () => {
        const job = prepare(batch, outputs);
        try {
          job.start();
          await idle();
          return job.finish();
        } finally {
          card.release(job.memory);
        }
      }),
  };
}

/** Runs kernels on an NVIDIA GPU; it needs the driver and no toolkit. Throws an `InputError` if there is none. */
export function createCudaDevice({ ordinal = 0 }: { ordinal?: number } = {}): Device {
  return deviceOn(new Card(ordinal));
}

export function deviceOn(card: Card): Device {
  const unloader = new FinalizationRegistry((module) => {
    try {
      card.use().call('cuModuleUnload', module);
    } catch {
      // Only a broken context fails here, and the call that broke it has said so to its caller.
    }
  });
  return {
    name: 'cuda',
    sumsWholeBatch: true,
    features: card.description,
    speed: 1.5e11 * card.multiprocessors,
    compile: perKernel((kernel, precision) => load(card, printPtx(kernel, precision), unloader)),
  };
}
