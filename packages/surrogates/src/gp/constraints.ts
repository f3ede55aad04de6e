// The most probable function whose derivatives keep their limits. Each round looks for breaches on fresh points
// and adds them as linear constraints, until a round finds none.
import * as k from '@kolmo/kernel';
import type { Kernel } from '@kolmo/kernel';
import { joined, dot, solveTriangular, type Matrix } from '@kolmo/math';
import { heldOutDesign } from '../designs.js';
import { meanFormula } from './graph.js';
import type { Search } from './likelihood.js';
import { columnAt, zeros } from './matrices.js';
import { NearestPoint, type HalfSpace } from './nearest-point.js';
import type { Limit, Mean, Prior, Settings } from './process.js';
import { pickRows, thinned } from './sites.js';
import { featuresAt, spreadCentres, weightsOf, type Sparse } from './sparse.js';

/** Constraints hold by this much, standardised, where they are imposed, so that they also hold in between. */
const MARGIN = 2e-3;
const [CHECKS, MOST_CUTS, MOST_ROUNDS, STEPS_PER_CUT] = [8192, 128, 60, 20];
const NEARBY = 0.04;
const [EXTRA_CENTRES, OVERHANG] = [256, 0.15];

/** `sign * derivative >= bound`, for the derivative of the limit at position `limit`. */
interface Side {
  readonly limit: number;
  readonly sign: number;
  readonly bound: number;
  readonly margin: number;
}

/** A side at one point. It is left alone while it is missed by less than `slack`. */
interface Cut extends HalfSpace {
  readonly slack: number;
}

const sidesOf = ({ min = -Infinity, max = Infinity }: Limit, limit: number): Side[] =>
  [min, -max]
    .map((bound, side) => ({ limit, sign: 1 - 2 * side, bound, margin: Math.min(MARGIN, (max - min) / 10) }))
    .filter(({ bound }) => bound > -Infinity);

function checkPoints(size: number, seed: number): Matrix {
  const cube = Object.fromEntries(Array.from({ length: size }, (_, i) => [i, [0, 1]]));
  const columns = Object.values(heldOutDesign(cube, { count: CHECKS, seed }));
  const points = zeros(columns[0].length, size);
  columns.forEach((column, i) => column.forEach((u, row) => (points.values[row * size + i] = u)));
  return points;
}

/** Fresh points, and as many again close to the suspects, where narrow breaches hide. */
function searchPoints(suspects: Matrix, seed: number): Matrix {
  const { values, rows, columns } = checkPoints(suspects.columns, seed);
  if (suspects.rows === 0) return { values, rows, columns };
  const nearby = values.map((u, at) => {
    const moved = suspects.values[at % suspects.values.length] + NEARBY * (2 * u - 1) ** 3;
    return Math.min(Math.max(moved, 0), 1);
  });
  return { values: joined([values, nearby]), rows: 2 * rows, columns };
}

/** Adds centres over the domain and just beyond it, without which few functions could keep a shape to its edges. */
export function withRoomToBend(prior: Prior, centres: Matrix): Matrix {
  const cube = checkPoints(centres.columns, 0);
  const wider = { ...cube, values: cube.values.map((u) => u + OVERHANG * (2 * u - 1)) };
  const extra = spreadCentres(prior, wider, EXTRA_CENTRES);
  return { ...centres, rows: centres.rows + extra.rows, values: joined([centres.values, extra.values]) };
}

/** Each limit's derivative at the column `points`, for the parameter `weights`. */
function derivativesKernel(
  process: Omit<Settings, 'jitter'> & Mean,
  size: number,
): { kernel: Kernel; parameters: object } {
  const parameters: Record<string, number | Float64Array> = {};
  const u = Array.from({ length: size }, (_, i) => k.independent(k.gather(k.column('points', size), i)));
  const mean = meanFormula(process, size, (name, value) => {
    parameters[name] = value;
    return k.parameter(name, typeof value === 'number' ? undefined : value.length);
  })(u);
  const derivatives = process.limits.map(({ by }) =>
    by.reduce((formula, i) => k.derivative(formula, u[i]), mean),
  );
  return {
    kernel: k.defineKernel({ outputs: Object.fromEntries(derivatives.entries()) }),
    parameters,
  };
}

/** Taking the farthest first saves most steps. Returns false if the half-spaces have no point in common. */
async function enterAll(nearest: NearestPoint, cuts: readonly Cut[], search: Search): Promise<boolean> {
  let watched: readonly Cut[] = cuts;
  for (let steps = STEPS_PER_CUT * cuts.length; steps > 0; steps--) {
    await search.step();
    const gaps = watched.map(({ normal, bound }) => bound - dot(normal, nearest.x));
    const outside = [...gaps.keys()].filter((i) => gaps[i] > watched[i].slack);
    if (outside.length === 0 && watched === cuts) break;
    if (outside.length > 0 && !nearest.enter(watched[outside.reduce((a, b) => (gaps[b] > gaps[a] ? b : a))]))
      return false;
    watched = outside.length > 0 ? outside.map((i) => watched[i]) : cuts;
  }
  return true;
}

export async function constrainedWeights(
  settings: Omit<Settings, 'jitter'>,
  sparse: Sparse,
  search: Search,
): Promise<Float64Array> {
  const size = sparse.centres.columns;
  let weights = await weightsOf(sparse, sparse.moment, search);
  if (settings.limits.length === 0) return weights;
  const { kernel, parameters } = derivativesKernel(
    { ...settings, centres: sparse.centres.values, weights },
    size,
  );
  const nearest = new NearestPoint(sparse.moment);
  const cuts: Cut[] = [];
  let isFree = true;
  let suspects = zeros(0, size);

  for (let round = 0; round < MOST_ROUNDS; round++) {
    await search.step();
    const points = searchPoints(suspects, round);
    const call = {
      rows: points.rows,
      parameters: { ...parameters, weights },
      columns: { points: points.values },
    };
    const { outputs } = await k.run(kernel, call, search);
    let isKept = true;
    const close: number[] = [];
    for (const { limit, sign, bound, margin } of settings.limits.flatMap(sidesOf)) {
      const room = outputs[limit].map((derivative) => sign * derivative - bound);
      const tight = [...room.keys()]
        .filter((row) => room[row] < margin / 2)
        .sort((a, b) => room[a] - room[b]);
      room.forEach((left, row) => left < 2 * margin && close.push(row));
      if (room[tight[0]] < (isFree ? 0 : margin / 4)) isKept = false;
      // The very worst points are neighbours, so take some of every depth.
      const chosen = pickRows(points, thinned(tight, MOST_CUTS));
      const features = await featuresAt(settings, sparse, chosen, settings.limits[limit].by, search);
      const normals = await solveTriangular(sparse.precision, features, search);
      for (let i = 0; i < normals.columns; i++) {
        const row = columnAt(normals, i);
        const length = Math.sqrt(dot(row, row));
        // A derivative that the model cannot move is 0, which may keep its limit exactly.
        if (length === 0 && bound <= 0) continue;
        cuts.push({
          normal: row.map((x) => (sign * x) / length),
          bound: (bound + margin) / length,
          slack: margin / 10 / length,
        });
      }
    }
    if (cuts.length === 0 || (isKept && round > 0)) return weights;
    suspects = pickRows(points, thinned(close, CHECKS / 8));
    // A free fit that keeps its limits needs no margin.
    if (isKept) continue;
    isFree = false;
    if (!(await enterAll(nearest, cuts, search))) break;
    weights = await weightsOf(sparse, nearest.x, search);
  }
  throw new k.InputError(
    'No fit was found that keeps the constraints. Check that they agree with each other and with the labels, or give a larger noise.',
    { field: 'constraints' },
  );
}
