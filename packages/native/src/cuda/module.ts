// A kernel loaded on a card, and its launches.
import type { Kernel } from '@kolmo/kernel';
import { InputError } from '@kolmo/kernel/errors';
import { lower, type Precision, type Program } from '@kolmo/kernel/target';
import type { Card } from './card.js';
import type { Driver } from './driver.js';
import { printPtx } from './ptx.js';
import { BLOCK_THREADS } from './routines.js';
import { needsTeam } from './schedules.js';

/** The share of a card that working memory may take: of its total, so that bits do not depend on what is free. */
const MEMORY_SHARE = 1 / 4;
/** `CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES`. */
const MOST_SHARED = 8;
/** A team repeats a row's scalar work in every worker. So many rows fill a card without teams, if their sums are few. */
const [MANY_ROWS, FEW_SUMS] = [2 ** 14, 512];
/** Deferred factors are kept for at most so many tiles, or bytes, before they are multiplied. */
const [KEPT_TILES, KEPT_BYTES] = [512, 2 ** 28];

/** Where a call's arrays are on the card. Its outputs follow its columns. */
export type Addresses = Readonly<Record<'scratch' | 'parameters' | 'columns' | 'sums', bigint>>;

/** Queues some work on a stream, given by its handle. */
export type Launch = (stream: number) => void;

/** A kernel, for some number of rows. */
export interface Launchable {
  readonly scratchBytes: number;
  readonly sumCount: number;
  /** The functions that queue the call, in order and as often as wanted. */
  at(addresses: Addresses, firstRow: number): Launch[];
}

/** Addresses have 64 bits, and numbers 32. A kernel may take only the first few. */
export const argumentsOf = (...values: (bigint | number)[]): (BigUint64Array | Uint32Array)[] =>
  values.map((x) => (typeof x === 'bigint' ? BigUint64Array.of(x) : Uint32Array.of(x)));

/** Queues a kernel with the values that `args` hold then. */
export function launcher(
  driver: Driver,
  entry: unknown,
  {
    blocks,
    threads = BLOCK_THREADS,
    sharedBytes = 0,
  }: { blocks: number; threads?: number; sharedBytes?: number },
  args: readonly (BigUint64Array | Uint32Array)[],
): Launch {
  return (stream) =>
    driver.call('cuLaunchKernel', entry, blocks, 1, 1, threads, 1, 1, sharedBytes, stream, args, null);
}

const unloader = new FinalizationRegistry<readonly [Card, unknown]>(([card, module]) => {
  try {
    card.use().call('cuModuleUnload', module);
  } catch {
    // Only a broken context fails here, and the call that broke it has said so to its caller.
  }
});

function load(card: Card, program: Program): (rows: number) => Launchable {
  const { text, schedule, sumCount } = printPtx(program, card.sharedBytes);
  const { blockThreads: threads, blockRows, blockBytes, clearedBytes, sharedBytes, keptBytes } = schedule;
  const affordable = Math.floor((MEMORY_SHARE * card.totalBytes) / Math.max(blockBytes, 1));
  if (affordable < 1) {
    throw new InputError(
      `This formula needs ${Math.ceil(blockBytes / blockRows)} bytes for each row, too many for ${card.description}.`,
    );
  }
  const driver = card.use();
  const module = driver.get('cuModuleLoadData', text);
  const [run, reduce] = ['run', 'reduce'].map((name) => driver.get('cuModuleGetFunction', module, name));
  driver.call('cuFuncSetAttribute', run, MOST_SHARED, sharedBytes);
  const resident = driver.get<number>(
    'cuOccupancyMaxActiveBlocksPerMultiprocessor',
    run,
    threads,
    sharedBytes,
  );

  const keptTiles = Math.min(Math.ceil(KEPT_BYTES / keptBytes), KEPT_TILES);
  const mostRows = keptBytes > 0 ? keptTiles * blockRows : Infinity;
  const mostBlocks = Math.min(resident * card.multiprocessors, affordable);

  /** The launches for rows `start` to `end`. Those after the first add to the sums. */
  function launchesOf(
    at: Addresses,
    kept: bigint,
    rows: readonly [first: number, count: number, start: number, end: number],
  ): Launch[] {
    const [, , start, end] = rows;
    const tiles = Math.ceil((end - start) / blockRows);
    const blocks = Math.min(mostBlocks, tiles);
    const runRows = launcher(
      driver,
      run,
      { blocks, threads, sharedBytes },
      argumentsOf(at.parameters, at.columns, at.scratch, kept, ...rows, tiles),
    );
    if (sumCount === 0) return [runRows];
    const clear: Launch = (stream) =>
      driver.call('cuMemsetD32Async', at.scratch, 0, (blocks * clearedBytes) / 4, stream);
    const addUp = launcher(
      driver,
      reduce,
      schedule.reduce,
      argumentsOf(at.scratch, at.sums, blocks, kept, tiles, start),
    );
    return clearedBytes > 0 ? [clear, runRows, addUp] : [runRows, addUp];
  }

  function forRows(rows: number): Launchable {
    const tiles = Math.ceil(Math.min(rows, mostRows) / blockRows);
    const keptAt = Math.min(mostBlocks, tiles) * blockBytes;
    return {
      scratchBytes: keptAt + tiles * keptBytes,
      sumCount,
      at(addresses, firstRow) {
        const [kept, launches] = [addresses.scratch + BigInt(keptAt), [] as Launch[]];
        for (let start = 0; start < rows; start += mostRows)
          launches.push(
            ...launchesOf(addresses, kept, [firstRow, rows, start, Math.min(start + mostRows, rows)]),
          );
        return launches;
      },
    };
  }
  unloader.register(forRows, [card, module]);
  return forRows;
}

/** The program with matrix statements, if it has any. Those need teams. */
export const lowerForTeams = (kernel: Kernel, precision: Precision): Program =>
  lower(kernel, precision, { outerSums: true, parameterProducts: true });

/** A kernel may have two forms, each of which is loaded when a number of rows first calls for it. */
export function loadOnDemand(card: Card, kernel: Kernel, precision: Precision): (rows: number) => Launchable {
  const program = lowerForTeams(kernel, precision);
  const hasTwo = program.sums <= FEW_SUMS && needsTeam(program);
  let [usual, forMany]: ReturnType<typeof load>[] = [];
  return (rows) =>
    hasTwo && rows >= MANY_ROWS
      ? (forMany ??= load(card, lower(kernel, precision)))(rows)
      : (usual ??= load(card, program))(rows);
}
