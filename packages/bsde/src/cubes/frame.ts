// Where the forward paths go, from a small simulation. Grids follow their mean and take their width.
import { abs, add, broadcast, defineKernel, div, drawNormals, gradient, independent } from '@kolmo/kernel';
import { InputError, iota, loop, lt, mul, parameter, randomStream, run, scatter } from '@kolmo/kernel';
import { seedParameters, select, sqrt, toReal, unset, type Expr, type Kernel } from '@kolmo/kernel';
import {
  choleskySync,
  correlationFactor,
  gammaAtNormal,
  mean,
  rootMeanSquare,
  solveTriangularSync,
} from '@kolmo/math';
import { structureCache } from '@kolmo/sde/engine';
import type { Equation } from '../equation.js';
import { stateAt, type Forward } from '../forward.js';
import { NOT_FINITE, type Task } from '../solver.js';

/** In its coordinates, `inverse` (state − centre), the last date's state is about standard normal. */
export interface Frame {
  /** Lower triangular, row by row. */
  readonly axes: Float64Array;
  centre(t: number): number[];
  /** The deviation of a Gaussian whose tail is as wide as the paths'. It never falls with time. */
  spread(t: number): number;
  /** The points that the solution must cover, by their time and distance from the centre. */
  readonly wanted: readonly { readonly t: number; readonly distance: number }[];
  /** A driver's term in z moves the paths that matter, by Girsanov's theorem: this is how far, by the horizon. */
  readonly push: number;
  /** The root mean square of the terminal value. */
  readonly terminalSize: number;
}

const [PATHS, DATES] = [4096, 32];
/** The normal quantile of the 99% of paths that set the spread. */
export const BULK = 2.326;

/** The radius outside which a standard Gaussian has the mass that a normal has above `quantile`. */
export const gaussianRadius = (dimension: number, quantile: number): number =>
  Math.sqrt(2 * gammaAtNormal(dimension / 2, quantile));

export function inverseOf(axes: Float64Array, size: number): Float64Array {
  const values = new Float64Array(size * size).map((_, at) => (at % (size + 1) === 0 ? 1 : 0));
  const square = { rows: size, columns: size };
  return solveTriangularSync({ values: axes, ...square }, { values, ...square }).values;
}

/** `inverse` (state − centre). */
export const relativeTo = (
  inverse: Float64Array,
  centre: ArrayLike<number>,
  state: readonly number[],
): number[] =>
  state.map((_, i) =>
    state.reduce((total, x, j) => total + inverse[i * state.length + j] * (x - centre[j]), 0),
  );

export const finiteOrZero = (x: Expr): Expr => select(lt(abs(x), Infinity), x, 0);

const kernels = structureCache<Kernel<'states' | 'terminal', 'push'>>();

function pathKernel({
  forward,
  terminal,
  driver,
  usesHessian,
}: Equation): Kernel<'states' | 'terminal', 'push'> {
  const { dimension, mix } = forward;
  const dt = div(parameter('horizon'), DATES);
  const last = loop({
    count: DATES,
    state: { stream: randomStream(), state: parameter('start', dimension), states: unset(DATES * dimension) },
    step(before, date) {
      const [normals, stream] = drawNormals(before.stream, dimension);
      const state = forward.advance(mul(toReal(date), dt), before.state, dt, mul(sqrt(dt), mix(normals)));
      return {
        stream,
        state,
        states: scatter(before.states, add(mul(date, dimension), iota(dimension)), state),
      };
    },
  });
  const x = forward.pointOf(last.state);
  const [y, z] = [terminal(x), independent(broadcast(0, dimension))];
  const push = usesHessian
    ? z
    : finiteOrZero(gradient(driver({ t: parameter('horizon'), x, y, z }), z).gradient);
  return defineKernel({ outputs: { states: last.states, terminal: y }, sums: { push } });
}

/** The factor of the correlation, which is shrunk a little if it is singular: cubes need volume. */
function shapeOf({ correlation, dimension }: Forward): Float64Array | undefined {
  if (!correlation) return undefined;
  const { factor, triangular } = correlationFactor(correlation);
  if (triangular) return factor;
  const values = correlation.map((entry, at) => (at % (dimension + 1) === 0 ? 1 : 0.95 * entry));
  return choleskySync({ values, rows: dimension, columns: dimension }).values;
}

function interpolated(values: readonly number[], share: number): number {
  const date = Math.min(Math.floor(share * DATES), DATES - 1);
  return values[date] + (share * DATES - date) * (values[date + 1] - values[date]);
}

export async function frameOf({ equation, points, domain, options }: Task): Promise<Frame> {
  const { forward, x0 } = equation;
  const { dimension, horizon } = forward;
  const start = stateAt(forward, x0);
  // The seed is fixed, so that a method without sampling gives one answer.
  const call = { rows: PATHS, parameters: { ...forward.values, start, ...seedParameters(0) } };
  const kernel = kernels(equation.key, () => pathKernel(equation));
  const { outputs, sums } = await run(kernel, call, { ...options, onProgress: undefined });
  const { states, terminal } = outputs;
  if (!states.every(Number.isFinite)) throw new InputError(NOT_FINITE, { field: 'diffusion' });
  if (!terminal.every(Number.isFinite)) throw new InputError(NOT_FINITE, { field: 'terminal' });

  const dates = Array.from({ length: DATES }, (_, date) =>
    start.map((__, i) =>
      new Float64Array(PATHS).map((___, path) => states[(path * DATES + date) * dimension + i]),
    ),
  );
  const means = start.map((first, i) => [first, ...dates.map((columns) => mean(columns[i]))]);
  const widths = start.map((first, i) => {
    const deviations = dates.map((columns, date) =>
      rootMeanSquare(columns[i].map((x) => x - means[i][date + 1])),
    );
    const widest = Math.max(...deviations);
    // A coordinate without noise has no scale of its own.
    const size = Math.max(Math.abs(first), Math.abs(means[i][DATES])) || 1;
    return widest > 1e-9 * size ? widest : 0.01 * size;
  });
  const shape = shapeOf(forward);
  const axes = new Float64Array(dimension ** 2).map(
    (_, at) => widths[Math.floor(at / dimension)] * (shape?.[at] ?? (at % (dimension + 1) === 0 ? 1 : 0)),
  );
  const inverse = inverseOf(axes, dimension);

  const variances = [0];
  dates.forEach((columns, date) => {
    const squares = new Float64Array(PATHS);
    for (let i = 0; i < dimension; i++) {
      for (let path = 0; path < PATHS; path++) {
        let offset = 0;
        for (let j = 0; j <= i; j++)
          offset += inverse[i * dimension + j] * (columns[j][path] - means[j][date + 1]);
        squares[path] += offset * offset;
      }
    }
    const bulk = squares.sort()[Math.floor(0.99 * PATHS)] / gaussianRadius(dimension, BULK) ** 2;
    variances.push(Math.max(bulk, variances[date]));
  });
  const centre = (t: number): number[] => means.map((values) => interpolated(values, t / horizon));
  const pushed = widths.map((width, i) => (width * Math.sqrt(horizon) * sums.push[i]) / PATHS);
  const corners = Array.from({ length: domain ? 2 ** dimension : 0 }, (_, sides) =>
    start.map((__, i) => domain![(sides >> i) & 1][i]),
  );
  const wanted = [...points, ...corners.map((x) => ({ t: 0, x }))].map(({ t, x }) => ({
    t,
    distance: Math.hypot(...relativeTo(inverse, centre(t), stateAt(forward, x))),
  }));
  return {
    axes,
    centre,
    spread: (t) => Math.sqrt(interpolated(variances, t / horizon)),
    push: Math.hypot(
      ...relativeTo(
        inverse,
        start.map(() => 0),
        pushed,
      ),
    ),
    terminalSize: rootMeanSquare(terminal),
    wanted,
  };
}
