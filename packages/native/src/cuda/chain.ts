// Calls that feed one another on the card, queued for many steps at a time.
import type { Chain, Copy } from '@kolmo/kernel/target';
import type { Driver } from './driver.js';
import { argumentsOf, launcher, type Launch, type Launchable } from './module.js';
import { BLOCK_THREADS, COPY_FIELDS } from './routines.js';

/** Work to do in one allocation: `start` sends it and sets it running, and `finish` fetches the results. */
export interface CardJob {
  readonly bytes: number;
  start(driver: Driver, address: bigint): void;
  finish(driver: Driver, address: bigint): void;
}

/** The default stream, and `CU_STREAM_PER_THREAD`, which unlike it can be recorded. */
const [MAIN_STREAM, THREAD_STREAM] = [0, 2];
/** `CU_STREAM_CAPTURE_MODE_THREAD_LOCAL`. */
const CAPTURE_ON_THIS_THREAD = 1;
const [GRAPH_STEPS, STEPS_THAT_REPAY_A_GRAPH] = [10, 40];
const ALIGNMENT = 256;
const aligned = (bytes: number): number => ALIGNMENT * Math.ceil(bytes / ALIGNMENT);

const blocksOf = (copies: readonly Copy[]): number =>
  copies.reduce((total, { length }) => total + Math.ceil(length / BLOCK_THREADS), 0);

function tableOf(copies: readonly Copy[]): Uint32Array {
  const words: number[] = [];
  for (const { from, to, length, fromStride, toStride } of copies) {
    for (let done = 0; done < length; done += BLOCK_THREADS)
      words.push(from + done, to + done, fromStride, toStride, Math.min(length - done, BLOCK_THREADS));
  }
  return new Uint32Array(words);
}

function queue(launches: readonly Launch[], step: Uint32Array, steps: number, stream: number): void {
  for (step[0] = 0; step[0] < steps; step[0]++) for (const launch of launches) launch(stream);
}

/** The number of a step is that at the address `count`, plus the argument `step`. */
function repeat(
  driver: Driver,
  launches: readonly Launch[],
  { steps, step, count }: { steps: number; step: Uint32Array; count: bigint },
): void {
  const graphed = steps < STEPS_THAT_REPAY_A_GRAPH ? 0 : steps - (steps % GRAPH_STEPS);
  if (graphed > 0) {
    const graph = record(driver, (stream) => queue(launches, step, GRAPH_STEPS, stream));
    try {
      for (let done = 0; done < graphed; done += GRAPH_STEPS) {
        driver.call('cuMemsetD32Async', count, done, 1, MAIN_STREAM);
        driver.call('cuGraphLaunch', graph, MAIN_STREAM);
      }
    } finally {
      // The driver waits for the launches that are queued.
      driver.call('cuGraphExecDestroy', graph);
    }
  }
  driver.call('cuMemsetD32Async', count, graphed, 1, MAIN_STREAM);
  queue(launches, step, steps - graphed, MAIN_STREAM);
}

/** A graph of what `launch` queues. Its kernels follow one another more closely than single launches do. */
function record(driver: Driver, launch: Launch): unknown {
  const recorded = [null];
  driver.call('cuStreamBeginCapture_v2', THREAD_STREAM, CAPTURE_ON_THIS_THREAD);
  try {
    launch(THREAD_STREAM);
  } finally {
    driver.call('cuStreamEndCapture', THREAD_STREAM, recorded);
  }
  try {
    return driver.get('cuGraphInstantiateWithFlags', recorded[0], 0);
  } finally {
    driver.call('cuGraphDestroy', recorded[0]);
  }
}

type Stage = Omit<Chain['stages'][number], 'kernel' | 'precision'> & { readonly launchable: Launchable };

/** Memory holds the chain's numbers, a count of steps, the tables of its copies, then scratch that the stages take in turn. */
export function chainJob(
  { length, steps, stages, sent, fetched }: Omit<Chain, 'stages'> & { readonly stages: readonly Stage[] },
  copyEntry: () => unknown,
): CardJob {
  const countAt = 8 * length;
  let end = countAt + 4;
  const tablesAt = stages.map(({ copies }) => {
    const at = end;
    end += 4 * COPY_FIELDS.length * blocksOf(copies);
    return at;
  });
  return {
    bytes: aligned(end) + Math.max(...stages.map(({ launchable }) => launchable.scratchBytes), ALIGNMENT),
    start(driver, address) {
      const of = (position: number): bigint => address + BigInt(8 * position);
      for (const [at, values] of sent)
        if (values.length > 0) driver.call('cuMemcpyHtoD_v2', of(at), values, values.byteLength);
      const [scratch, step] = [address + BigInt(aligned(end)), new Uint32Array(1)];
      const count = address + BigInt(countAt);
      const launches = stages.flatMap(({ launchable, copies, firstRow, ...at }, k) => {
        const addresses = {
          scratch,
          parameters: of(at.parametersAt),
          columns: of(at.columnsAt),
          sums: of(at.sumsAt),
        };
        const call = launchable.at(addresses, firstRow);
        if (copies.length === 0) return call;
        const [table, tableAt] = [tableOf(copies), address + BigInt(tablesAt[k])];
        driver.call('cuMemcpyHtoD_v2', tableAt, table, table.byteLength);
        return [
          ...call,
          launcher(driver, copyEntry(), { blocks: blocksOf(copies) }, [
            ...argumentsOf(address, tableAt, count),
            step,
          ]),
        ];
      });
      if (stages.every(({ copies }) => copies.length === 0) && steps === 1)
        queue(launches, step, 1, MAIN_STREAM);
      else repeat(driver, launches, { steps, step, count });
    },
    finish(driver, address) {
      for (const [at, values] of fetched)
        if (values.length > 0)
          driver.call('cuMemcpyDtoH_v2', values, address + BigInt(8 * at), values.byteLength);
    },
  };
}
