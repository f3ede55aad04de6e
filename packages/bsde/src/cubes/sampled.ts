// What the two sampling methods share: stratified starting points, and sums kept apart for each cube.
import {
  elementsOf,
  add,
  bits,
  broadcast,
  defineKernel,
  drawNormals,
  drawUniform,
  intParameter,
  loop,
  max,
  min,
} from '@kolmo/kernel';
import { mul, parameter, neg, randomStream, row, type Expr, type Kernel, type Value } from '@kolmo/kernel';
import type { Estimator, GaussianStep } from '@kolmo/surrogates/expectation';
import { times, type Geometry } from './geometry.js';
import { cubeCentre, DATE, type DateWork } from './scheme.js';

export type Stream = ReturnType<typeof randomStream>;

/** A cube's samples are spread over this many rows, which fill SIMD lanes and read the same neighbours. */
const LANE_BITS = 6;
export const LANES = 2 ** LANE_BITS;
/** Bounds the memory for sums. */
const CUBES_IN_A_CALL = 4096;

export const CUBE = bits.shiftRight(row(), LANE_BITS);

/** Where one step ends, in its own coordinates and in cubes. Innovations are cut off at the parameter `cutOff`. */
export function drawStep(
  step: GaussianStep,
  centre: readonly Expr[],
  stream: Stream,
): { later: Expr[]; position: Expr[]; stream: Stream } {
  const [normals, next] = drawNormals(stream, centre.length);
  const cutOff = parameter('cutOff');
  const noise = times(step.factor, elementsOf(min(max(normals, neg(cutOff)), cutOff)));
  const later = noise.map((move, i) => add(step.mean[i], move));
  return { later, position: later.map((at, i) => add(centre[i], mul(0.5, at))), stream: next };
}

/** Sums an estimator's statistics over uniform points of each cube and their Euler steps. */
export function samplingKernel(
  geometry: Geometry,
  estimator: Estimator,
  label: (start: { position: Expr[]; centre: Expr[] }, end: Expr[], stream: Stream) => Value,
): Kernel<never, 'sums'> {
  const centre = cubeCentre(CUBE, geometry.axes.length);
  const sums = loop({
    count: intParameter('samplesInALane'),
    state: broadcast(0, estimator.sums),
    step(total, sample) {
      let stream = randomStream({ stream: DATE, substream: sample });
      const position = centre.map((middle) => {
        const [uniform, next] = drawUniform(stream);
        stream = next;
        return add(middle, uniform, -0.5);
      });
      const step = geometry.step(DATE, geometry.site(DATE, position), centre);
      const end = drawStep(step, centre, stream);
      return add(
        total,
        estimator.statistics(step, end.later, label({ position, centre }, end.position, end.stream)),
      );
    },
  });
  return defineKernel({ sums: { sums } });
}

/** Fits every cube of a date and hands each fit to `keep`. Gives the number of truncated fits, which stay zero. */
export async function fitCubes(
  work: DateWork,
  estimator: Estimator,
  kernel: Kernel<never, 'sums'>,
  { samples, ...values }: { samples: number } & Record<string, number | ArrayLike<number>>,
  keep: (cube: number, coefficients: Float64Array) => void,
): Promise<number> {
  const parameters = { ...values, samplesInALane: Math.ceil(samples / LANES) };
  let truncated = 0;
  for (let first = 0; first < work.count; first += CUBES_IN_A_CALL) {
    const count = Math.min(CUBES_IN_A_CALL, work.count - first);
    const { sums } = await work.run(kernel, {
      firstRow: first * LANES,
      rows: count * LANES,
      groupRows: LANES,
      parameters,
    });
    for (let cube = 0; cube < count; cube++) {
      const own = sums.sums.subarray(cube * estimator.sums, (cube + 1) * estimator.sums);
      const coefficients = estimator.solve(own);
      if (coefficients) keep(first + cube, coefficients);
      // Samples that are not numbers are a fault of the formulas, not a badly placed design.
      else if (own.some(Number.isNaN)) keep(first + cube, Float64Array.of(NaN));
      else truncated++;
    }
  }
  return truncated;
}

/** Keeps a position within a step's reach of a cube, so that its polynomial is extended only so far. */
export const near = (position: readonly Expr[], centre: readonly Expr[]): Expr[] =>
  position.map((at, i) => min(max(at, add(centre[i], -1.5)), add(centre[i], 1.5)));
