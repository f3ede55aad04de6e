// Many steps of training as one chain of kernels, for a device with memory of its own.
import { column, defineKernel, estimateWork, runChain, square } from '@kolmo/kernel';
import type { Device, Kernel, Link, Runtime, Stage } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { firstAndLater, type Adam, type AdamState } from './adam.js';
import type { Batches } from './batches.js';
import { DEFAULT_PREFIX } from './bind.js';
import { meansOf, type Measured, type Rows, type Runner } from './engine.js';
import { firstNotFinite } from './not-finite.js';
import { isTrained, type Objective } from './objective.js';

/** A chain is short enough for progress to show and for cancelling to be quick, and its batches take little memory. */
const [CHAIN_SECONDS, CHAIN_STEPS, CHAIN_VALUES] = [0.025, 512, 2 ** 22];
/** Fewer rows take about as long, since they leave part of the device idle. */
const ROWS_THAT_FILL = 2048;

export interface Training {
  readonly objective: Objective;
  readonly runner: Runner;
  readonly adam: Adam;
  readonly state: AdamState;
  readonly device: Device;
  readonly batches: Batches;
  /** The batch of the next step. */
  readonly first: Rows;
}

const lengthOf = (values: number | ArrayLike<number> | undefined): number =>
  typeof values === 'number' ? 1 : (values?.length ?? 0);

export function chainLength({ objective, runner, device, batches, first }: Training): number {
  const call = { ...runner.callOf(first, 0), rows: Math.max(first.rows, ROWS_THAT_FILL) };
  const seconds = estimateWork(objective.stepKernel, call) / device.speed;
  const changing = typeof batches.columns === 'function' ? Object.values(first.columns!) : [];
  const values = changing.reduce((total: number, each) => total + lengthOf(each), 0);
  return Math.ceil(Math.min(CHAIN_SECONDS / seconds, CHAIN_STEPS, CHAIN_VALUES / values));
}

/** The next batch, and the changing columns of the later ones. It copies them, since each may overwrite the last. */
function columnsOf({ batches: { columns }, first, state }: Training, steps: number): [Rows, Stage['later']] {
  if (typeof columns !== 'function') return [first, {}];
  const series = Object.entries(first.columns!).map(([name, values]) => {
    const length = lengthOf(values);
    return { name, length, isShared: typeof values === 'number', all: new Float64Array(steps * length) };
  });
  for (let k = 0; k < steps; k++) {
    const given = k === 0 ? first.columns! : columns(state.step + k);
    for (const { name, length, all } of series) {
      const values = given[name] ?? [];
      if (lengthOf(values) !== length)
        refuse(name, `needs ${length} values in every batch, got ${lengthOf(values)}`);
      all.set(typeof values === 'number' ? [values] : values, k * length);
    }
  }
  const start = series.map(({ name, length, isShared, all }) => [
    name,
    isShared ? all[0] : all.subarray(0, length),
  ]);
  const later = series.map(({ name, length, all }) => [name, all.subarray(length)]);
  return [{ ...first, columns: Object.fromEntries(start) }, Object.fromEntries(later)];
}

let lengthKernel: Kernel | undefined;

/** Takes a step at each rate. If any of them is not finite it takes none, and returns nothing. */
export async function chainedSteps(
  training: Training,
  rates: readonly number[],
): Promise<{ measured: Measured[]; runtime: Runtime } | undefined> {
  const { objective, runner, adam, state, device } = training;
  const { size, metrics } = objective;
  const tensors = objective.slots
    .filter(isTrained)
    .map(({ name, offset, length }) => ({ name: `${DEFAULT_PREFIX}.${name}`, offset, length }));
  const [GRADIENT, UPDATE, LENGTH] = [0, adam.clips ? 2 : 1, 1];
  const gradientTo = (stage: number): Link[] =>
    tensors.map(({ name, offset, length }) => ({
      result: name,
      stage,
      input: 'gradient',
      to: offset,
      length,
    }));

  const [batch, laterColumns] = columnsOf(training, rates.length);
  const [, laterSeeds] = firstAndLater(rates.map((_, k) => runner.stepParameters(state.step + k)));
  const each = Object.fromEntries(['loss', ...metrics].map((name) => [name, new Float64Array(rates.length)]));
  const gradient: Stage = {
    kernel: objective.stepKernel,
    precision: runner.precision,
    call: runner.callOf(batch, state.step),
    later: { ...laterColumns, ...laterSeeds },
    links: (adam.clips ? [LENGTH, UPDATE] : [UPDATE]).flatMap(gradientTo),
    each,
  };
  const squaredLength = (): Stage => ({
    kernel: (lengthKernel ??= defineKernel({ sums: { total: square(column('gradient')) } })),
    call: { rows: size, columns: { gradient: new Float64Array(size) } },
    links: [{ result: 'total', stage: UPDATE, input: 'squaredLength', length: 1 }],
  });
  const last = {
    weights: new Float64Array(size),
    mean: new Float64Array(size),
    square: new Float64Array(size),
  };
  const update: Stage = {
    ...adam.stage(batch.rows, rates),
    links: [
      ...Object.keys(last).map((name) => ({ result: name, stage: UPDATE, input: name, length: size })),
      ...tensors.map(({ name, offset, length }) => ({
        result: 'weights',
        from: offset,
        stage: GRADIENT,
        input: name,
        length,
      })),
    ],
    last,
  };

  const runtime = await runChain(
    device,
    [gradient, ...(adam.clips ? [squaredLength()] : []), update],
    rates.length,
  );
  if (firstNotFinite(each.loss) >= 0 || firstNotFinite(last.square) >= 0) return undefined;
  state.weights.set(last.weights);
  Object.assign(state, { mean: last.mean, square: last.square, step: state.step + rates.length });
  return { measured: rates.map((_, k) => meansOf(objective, each, batch.rows, k)), runtime };
}
