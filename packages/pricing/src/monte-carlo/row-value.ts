// One row of a kernel is one observation: a path or an antithetic pair, less its twin on a coarser grid if the
// plan has one. Everything that averages rows therefore works under every kind of sampling.
import { abs, add, mul, parameter, rewrite, sub, sum, type Expr } from '@kolmo/kernel';
import { coarsened, coarsenedValues, mirrored, pseudoRandom, capacityFor } from '@kolmo/sde/engine';
import type { KernelValues, NoiseSource } from '@kolmo/sde/engine';
import { controlValues } from './controls.js';
import { pathValue } from './path-value.js';
import { isChange, keyOf, type Plan, valuesOf } from './plan.js';

export interface RowValue {
  /** The discounted payoff and then its controls, which cost nothing if they go unused. */
  readonly columns: readonly Expr[];
  /** Finite if all the model's states are. */
  readonly size: Expr;
}

/** Consecutive rows. Those of a Sobol plan are `points` points from each scrambling in turn. */
export interface Rows {
  readonly firstRow: number;
  readonly rows: number;
  readonly scramblings?: { readonly firstPoint: number; readonly points: number };
}

const COARSE = 'coarse.';
/** The names of the parameters from which the fine and the coarse path make their common noise. */
const NOISE = /^(noise|seed|sobol)\./;
/** Seeds leave these bits of their high word to the sign. */
const STREAM_SHIFT = 22;

const joined = (a: RowValue, b: RowValue, join: (x: Expr, y: Expr) => Expr): RowValue => ({
  columns: a.columns.map((x, k) => join(x, b.columns[k])),
  size: add(a.size, b.size),
});

/** The same formulas on a second set of parameters, so that they can walk another grid. */
function onCoarseGrid({ columns, size }: RowValue, shared: readonly Expr[]): RowValue {
  const isOwn = ({ op, name }: Expr): boolean =>
    (op === 'parameter' || op === 'lookup') && !NOISE.test(name!) && !shared.some((x) => x.name === name);
  const [renamedSize, ...renamed] = rewrite([size, ...columns], (node) =>
    isOwn(node) ? { ...node, name: COARSE + node.name } : node,
  );
  return { columns: renamed, size: renamedSize };
}

/** `inputs` are the parameters that reverse derivatives will be taken by. */
export function rowValue(plan: Plan, inputs: readonly Expr[] = []): RowValue {
  const capacity = inputs.length > 0 ? capacityFor(plan.grid) : undefined;
  const along = (noise: NoiseSource): RowValue => {
    const { value, controls, last } = pathValue(plan, { noise, capacity });
    const states = Object.values(last.variables).map((x) => sum(abs(x)));
    return { columns: [value, ...controls], size: add(0, ...states) };
  };
  const observed = (noise: NoiseSource): RowValue =>
    plan.antithetic
      ? joined(along(noise), along(mirrored(noise)), (x, y) => mul(0.5, add(x, y)))
      : along(noise);
  const noise = plan.sobol?.source ?? pseudoRandom;
  const fine = observed(noise);
  if (!plan.coarse) return fine;
  const change = joined(fine, onCoarseGrid(observed(coarsened(noise)), inputs), sub);
  return isChange(plan) ? change : joined(fine, change, (x, y) => add(x, mul(parameter('extrapolation'), y)));
}

/** Whether a row is one pseudo-random path. */
export const isPlain = ({ antithetic, sobol, coarse }: Plan): boolean => !antithetic && !sobol && !coarse;

/** Plans with one key have the same `rowValue`. */
export const rowKey = (plan: Plan): string =>
  `${keyOf(plan)} ${!!plan.antithetic} ${!!plan.coarse} ${isChange(plan)} ${plan.sobol?.key}`;

export async function rowParameters(plan: Plan, { firstRow, scramblings }: Rows): Promise<KernelValues> {
  const { process, grid, coarse, sobol, stream = 0 } = plan;
  const walked = (on: Plan): KernelValues => ({ ...valuesOf(on), ...controlValues(on) });
  const values = { ...walked(plan), ...sobol?.values };
  values['seed.high'] = (values['seed.high'] as number) ^ (stream << STREAM_SHIFT);
  if (sobol) Object.assign(values, await sobol.rowValues({ firstRow, ...scramblings! }));
  if (!coarse) return values;
  for (const [name, value] of Object.entries(walked({ ...plan, grid: coarse })))
    values[COARSE + name] = value;
  return { ...values, ...coarsenedValues(process, grid, coarse), extrapolation: plan.extrapolation ?? 0 };
}

/** The error of a Sobol estimate comes from the scatter of at least this many scramblings. */
const FEWEST_SCRAMBLINGS = 16;
const POINTS = { fewest: 64, most: 2 ** 24 };
export const MOST_SOBOL_ROWS = FEWEST_SCRAMBLINGS * POINTS.most;

const pointsFor = (rows: number): number =>
  Math.min(Math.max(2 ** Math.floor(Math.log2(rows / FEWEST_SCRAMBLINGS)), POINTS.fewest), POINTS.most);

/** The number of rows nearest to `wanted` that a plan can take. Sobol points come in powers of two. */
export function roundRows({ sobol }: Plan, wanted: number): number {
  if (!sobol) return Math.max(Math.ceil(wanted), 2);
  const points = pointsFor(wanted);
  return points * Math.max(Math.round(wanted / points), FEWEST_SCRAMBLINGS);
}

/** The rows from `done` up to `total`, which for Sobol points is twice `done` unless that is 0. */
export function rowsBetween({ sobol }: Plan, done: number, total: number): Rows {
  const rows = { firstRow: done, rows: total - done };
  if (!sobol) return rows;
  const points = pointsFor(total - done);
  return { ...rows, scramblings: { firstPoint: done > 0 ? points : 0, points } };
}
