import type { Kernel } from '@kolmo/kernel';
import { perKernel, type Batch, type Device, type Executable, type Precision } from '@kolmo/kernel/target';
import { takingTurns } from '../turns.js';
import { Card } from './card.js';
import { chainJob, type CardJob } from './chain.js';
import type { Driver } from './driver.js';
import { loadOnDemand } from './module.js';
import { COPY } from './routines.js';

/** `CU_EVENT_DISABLE_TIMING`. */
const PLAIN_EVENT = 2;

/** A batch fills a card and may take a quarter of its memory, so many calls at once must queue. */
const inTurn = takingTurns(2);

async function idle(driver: Driver): Promise<void> {
  const event = driver.get('cuEventCreate', PLAIN_EVENT);
  try {
    driver.call('cuEventRecord', event, null);
    await driver.callAside('cuEventSynchronize', event);
  } finally {
    driver.call('cuEventDestroy_v2', event);
  }
}

function runNow(card: Card, job: CardJob): void {
  const memory = card.allocate(job.bytes);
  try {
    job.start(card.use(), memory.address);
    job.finish(card.use(), memory.address);
  } finally {
    card.release(memory);
  }
}

const runAside = (card: Card, job: CardJob): Promise<void> =>
  inTurn(async () => {
    const memory = card.allocate(job.bytes);
    try {
      job.start(card.use(), memory.address);
      await idle(card.use());
      job.finish(card.use(), memory.address);
    } finally {
      card.release(memory);
    }
  });

/** Runs kernels on an NVIDIA GPU; it needs the driver and no toolkit. Throws an `InputError` if there is none. */
export function createCudaDevice({ ordinal = 0 }: { ordinal?: number } = {}): Device {
  return deviceOn(new Card(ordinal));
}

export function deviceOn(card: Card): Device {
  const loaded = perKernel((kernel, precision: Precision) => loadOnDemand(card, kernel, precision));
  let copy: unknown;
  const copyEntry = (): unknown =>
    (copy ??= card.use().get('cuModuleGetFunction', card.use().get('cuModuleLoadData', COPY), 'copy'));

  function compile(kernel: Kernel, precision: Precision): Executable {
    const forRows = loaded(kernel, precision);
    /** A batch is a chain of one stage and one step. */
    function jobOf(
      { firstRow, rows, parameters, columns }: Batch,
      outputs: readonly Float64Array[],
    ): [CardJob, Float64Array] {
      const launchable = forRows(rows);
      const sums = new Float64Array(launchable.sumCount);
      let length = 0;
      const [sent, fetched] = [
        [parameters, ...columns],
        [...outputs, sums],
      ].map((arrays) => arrays.map((values) => [(length += values.length) - values.length, values] as const));
      const at = { parametersAt: 0, columnsAt: parameters.length, sumsAt: length - sums.length };
      const stages = [{ launchable, firstRow, rows, copies: [], ...at }];
      return [chainJob({ length, steps: 1, stages, sent, fetched }, copyEntry), sums];
    }
    return {
      run(batch, outputs) {
        const [job, sums] = jobOf(batch, outputs);
        runNow(card, job);
        return sums;
      },
      async runParallel(batch, outputs) {
        const [job, sums] = jobOf(batch, outputs);
        await runAside(card, job);
        return sums;
      },
    };
  }

  return {
    name: 'cuda',
    sumsWholeBatch: true,
    features: card.description,
    speed: 1.5e11 * card.multiprocessors,
    compile: perKernel(compile),
    async runChain(chain) {
      const stages = chain.stages.map((stage) => ({
        ...stage,
        launchable: loaded(stage.kernel, stage.precision)(stage.rows),
      }));
      await runAside(card, chainJob({ ...chain, stages }, copyEntry));
    },
  };
}
