// A small simulation sets the networks' scaling, and the range of inputs in which they can be trusted.
import { broadcast, column, concat, defineKernel, InputError, run, type Kernel } from '@kolmo/kernel';
import { centred, choleskySync, columnsOf, mean, rootMeanSquare } from '@kolmo/math';
import { structureCache } from '@kolmo/sde/engine';
import { inverseOf } from '../cubes/frame.js';
import type { Equation } from '../equation.js';
import { stateAt } from '../forward.js';
import { NOT_FINITE, type Task } from '../solver.js';
import { POOLED, rawInputs, scalingValues, spanOf, SPANS, type Scaling } from './inputs.js';
import { statesKernel, type Values } from './paths.js';

const [END_ROWS, ROWS] = [1024, 4096];
/** Keeps the whitening from magnifying directions in which the pooled values hardly vary. */
const RIDGE = 0.02;
/** Of a range's length, on each side. */
const MARGIN = 0.15;

const [stateKernels, inputKernels] = [
  structureCache<Kernel<'state'>>(),
  structureCache<Kernel<'inputs' | 'y' | 'f'>>(),
];

function inputsKernel({ forward, terminal, driver }: Equation): Kernel<'inputs' | 'y' | 'f'> {
  const [t, state] = [column('t'), column('state', forward.dimension)];
  const { pooled, standard } = rawInputs(t, state);
  const x = forward.pointOf(state);
  const y = terminal(x);
  const f = driver({ t, x, y, z: broadcast(0, forward.dimension) });
  return defineKernel({ outputs: { inputs: concat(pooled, standard), y, f } });
}

/** A state for each time, row by row. */
export async function drawStates(
  { equation, options }: Task,
  values: Values,
  t: Float64Array,
): Promise<Float64Array> {
  const kernel = stateKernels(equation.forward.key, () => statesKernel(equation.forward));
  const call = { rows: t.length, parameters: values, columns: { t } };
  const { state } = (await run(kernel, call, { ...options, onProgress: undefined })).outputs;
  if (!state.every(Number.isFinite)) throw new InputError(NOT_FINITE, { field: 'diffusion' });
  return state;
}

function whiteningOf(columns: readonly Float64Array[]): number[] {
  const offsets = columns.map(centred);
  const products = offsets.flatMap((a, i) =>
    offsets.map(
      (b, j) => mean(a.map((x, row) => x * b[row])) * (i === j ? 1 + RIDGE : 1) + (i === j ? 1e-6 : 0),
    ),
  );
  const { values } = choleskySync({ values: Float64Array.from(products), rows: POOLED, columns: POOLED });
  return [...inverseOf(values, POOLED)];
}

function rangesOf(columns: readonly Float64Array[], spans: readonly number[]): Scaling['ranges'] {
  return Array.from({ length: SPANS }, (_, span) => {
    const rows = spans.flatMap((own, row) => (own === span ? [row] : []));
    const ends = columns.map((values) => {
      const seen = rows.map((row) => values[row]);
      const [low, high] = [Math.min(...seen), Math.max(...seen)];
      const margin = MARGIN * (high - low) + 1e-9;
      return [low - margin, high + margin];
    });
    return { low: ends.map(([low]) => low), high: ends.map(([, high]) => high) };
  });
}

export async function scalingOf(task: Task, values: Values): Promise<Scaling> {
  const { equation, domain = [], options } = task;
  const points = [...task.points, ...domain.map((x) => ({ t: 0, x }))];
  const { forward } = equation;
  const { dimension, horizon } = forward;
  const [starts, ends] = [new Float64Array(END_ROWS), new Float64Array(END_ROWS).fill(horizon)];
  const first = columnsOf(await drawStates(task, values, starts), dimension).map((states) => mean(states));
  const endStates = await drawStates(task, values, ends);
  const atEnd = columnsOf(endStates, dimension);
  const last = atEnd.map((states) => mean(states));
  const widths = atEnd.map((states, i) => {
    const [width, size] = [
      rootMeanSquare(centred(states)),
      Math.max(Math.abs(first[i]), Math.abs(last[i])) || 1,
    ];
    // A coordinate without noise has no scale of its own.
    return width > 1e-9 * size ? width : 0.01 * size;
  });

  const kernel = inputKernels(equation.key, () => inputsKernel(equation));
  const parameters = { ...values, ...scalingValues({ first, last, widths }) };
  const read = async (
    t: Float64Array,
    state: Float64Array,
  ): Promise<Record<'inputs' | 'y' | 'f', Float64Array>> =>
    (
      await run(
        kernel,
        { rows: t.length, parameters, columns: { t, state } },
        { ...options, onProgress: undefined },
      )
    ).outputs;
  const { y, f } = await read(ends, endStates);
  if (!y.every(Number.isFinite)) throw new InputError(NOT_FINITE, { field: 'terminal' });
  const level = mean(y);
  const gain = horizon * rootMeanSquare(f.map((rate) => (Number.isFinite(rate) ? rate : 0)));
  const spread = rootMeanSquare(centred(y));
  const size = Math.max(spread, gain, 1e-9 * Math.abs(level)) || 1;

  const drawn = new Float64Array(ROWS).map((_, row) => (horizon * row) / (ROWS - 1));
  const times = Float64Array.from([...drawn, ...points.map(({ t }) => t)]);
  const states = new Float64Array(times.length * dimension);
  states.set(await drawStates(task, values, drawn));
  points.forEach(({ x }, k) => states.set(stateAt(forward, x), (ROWS + k) * dimension));
  const inputs = columnsOf((await read(times, states)).inputs, POOLED + dimension);
  const pooled = inputs.slice(0, POOLED);
  return {
    first,
    last,
    widths,
    means: pooled.map((each) => mean(each)),
    whitening: whiteningOf(pooled),
    level,
    size,
    spread,
    ranges: rangesOf(
      inputs,
      [...times].map((t) => spanOf(t / horizon)),
    ),
    typical: [...endStates.subarray(0, dimension)],
  };
}
