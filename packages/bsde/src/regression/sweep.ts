// Simulates paths, then walks them back from the horizon. A path's value is its terminal one, plus the driver along it,
// less the hedge Z dW. Z is the next date's central difference over one step's move, which trees have too.
import { InputError, run, type Runtime, seedParameters } from '@kolmo/kernel';
import { columnOf } from '@kolmo/math';
import { stateAt } from '../forward.js';
import { NOT_FINITE, type Task } from '../solver.js';
import { inputNames, kernelsOf } from './kernels.js';

export type Columns = Record<string, Float64Array>;

/** Y on one date, as a function of the state. */
export interface Slice {
  /** The range of each coordinate in which it may be asked. */
  readonly domain?: Readonly<Record<string, readonly [number, number]>>;
  values(points: Columns): Float64Array | Promise<Float64Array>;
}

export interface Paths {
  readonly steps: number;
  readonly rows: number;
  readonly stream: number;
}

export interface Swept {
  /** Of each path, at time 0. */
  readonly values: Float64Array;
  readonly z: number[];
  readonly runtime: Runtime;
}

const byName = (names: readonly string[], states: Float64Array): Columns =>
  Object.fromEntries(names.map((name, i) => [name, columnOf(states, names.length, i)]));

/** Y and Z at the start of a step, from the slice at its end. Beyond its domain a slice is taken to be level. */
async function lookAhead(
  slice: Slice,
  centre: Columns,
  diffusion: Float64Array,
  dt: number,
): Promise<Record<'y' | 'z', Float64Array>> {
  const names = Object.keys(centre);
  const moved = (name: string, i: number, deviations: number): Float64Array => {
    const [low, high] = slice.domain?.[name] ?? [-Infinity, Infinity];
    const reach = deviations * Math.sqrt(dt);
    return centre[name].map((x, row) =>
      Math.min(Math.max(x + reach * diffusion[row * names.length + i], low), high),
    );
  };
  const points = Object.fromEntries(names.map((name, i) => [name, moved(name, i, 0)]));
  const [y, z] = [await slice.values(points), new Float64Array(diffusion.length)];
  for (const [i, name] of names.entries()) {
    const [up, down] = [moved(name, i, 1), moved(name, i, -1)];
    const [above, below] = [
      await slice.values({ ...points, [name]: up }),
      await slice.values({ ...points, [name]: down }),
    ];
    for (let row = 0, at = i; row < y.length; row++, at += names.length)
      if (up[row] !== down[row]) z[at] = (diffusion[at] * (above[row] - below[row])) / (up[row] - down[row]);
  }
  return { y, z };
}

/** `sliceOn` is given each date from the last but one down to 1, with the paths' states and values there. */
export async function sweep(
  { equation, seed, options }: Task,
  { steps, rows, stream }: Paths,
  sliceOn: (date: number, states: Columns, values: Float64Array) => Slice | Promise<Slice>,
): Promise<Swept> {
  const { forward, x0 } = equation;
  const { dimension, horizon } = forward;
  const [kernels, names, dt] = [kernelsOf(equation), inputNames(dimension), horizon / steps];
  const shared = {
    ...forward.values,
    ...seedParameters(seed),
    'regression.dt': dt,
    'regression.stream': stream,
  };
  const call = (date: number, columns: Columns): Parameters<typeof run>[1] => ({
    rows,
    columns,
    parameters: { ...shared, 'regression.t': date * dt, 'regression.date': date },
  });
  const start = stateAt(forward, x0);
  const states: Float64Array[] = [new Float64Array(rows * dimension).map((_, at) => start[at % dimension])];
  for (let date = 0; date < steps; date++)
    states.push((await run(kernels.step, call(date, { state: states[date] }), options)).outputs.next);

  let slice: Slice = {
    values: async (points) => (await run(kernels.terminal, call(steps, points), options)).outputs.value,
  };
  let values = await slice.values(byName(names, states.pop()!));
  for (let date = steps - 1; ; date--) {
    const state = states.pop()!;
    // Drawing the step again is cheaper than keeping it.
    const { increments, centre, diffusion } = (await run(kernels.step, call(date, { state }), options))
      .outputs;
    const { y, z } = await lookAhead(slice, byName(names, centre), diffusion, dt);
    const { outputs, runtime } = await run(kernels.gain, call(date, { state, y, z, increments }), options);
    values = values.map((value, row) => value + outputs.gain[row]);
    if (!values.every(Number.isFinite)) throw new InputError(NOT_FINITE);
    if (date === 0) return { values, z: [...z.subarray(0, dimension)], runtime };
    slice = await sliceOn(date, byName(names, state), values);
  }
}
