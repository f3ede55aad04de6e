// How well the quotes pin the parameters down, and how the parameters follow the quotes.
import { choleskySync, dot, invertCholeskySync, NotPositiveDefiniteError } from '@kolmo/math';
import type { Misses } from './loss.js';
import { Objective } from './objective.js';

export function normalMatrix(columns: readonly Float64Array[]): Float64Array {
  const size = columns.length;
  const normal = new Float64Array(size * size);
  for (let j = 0; j < size; j++)
    for (let k = 0; k <= j; k++) normal[j * size + k] = normal[k * size + j] = dot(columns[j], columns[k]);
  return normal;
}

/** Keeps a singular matrix of unit diagonal factorable. */
const RIDGE = 1e-13;

/** Of a symmetric matrix, with huge entries where it is singular. There is none if it is indefinite. */
export function inverseOf(matrix: Float64Array): Float64Array | undefined {
  const size = Math.sqrt(matrix.length);
  if (size === 0 || !matrix.every(Number.isFinite)) return undefined;
  const norms = matrix.filter((_, at) => at % (size + 1) === 0).map((entry) => Math.sqrt(entry) || 1e-150);
  const scaled = (entry: number, at: number): number =>
    entry / norms[at % size] / norms[Math.floor(at / size)];
  const values = matrix.map((entry, at) => (at % (size + 1) === 0 ? 1 + RIDGE : scaled(entry, at)));
  try {
    return invertCholeskySync(choleskySync({ values, rows: size, columns: size })).values.map(scaled);
  } catch (error) {
    if (error instanceof NotPositiveDefiniteError) return undefined;
    throw error;
  }
}

interface Linearised {
  readonly residuals: Float64Array;
  /** The residuals' derivatives in each parameter that is asked for. */
  readonly columns: readonly Float64Array[];
}

async function linearised(
  objective: Objective,
  x: Float64Array,
  positions: readonly number[],
): Promise<Linearised> {
  const rows = objective.residualCount;
  const [residuals, jacobian] = [new Float64Array(rows), new Float64Array(rows * x.length)];
  await objective.fill(x, residuals, jacobian);
  return { residuals, columns: positions.map((j) => jacobian.subarray(j * rows, (j + 1) * rows)) };
}

/** Of the parameters at `positions`, if the misses were independent noise. None without more quotes than those. */
export async function standardErrors(
  objective: Objective,
  x: Float64Array,
  positions: readonly number[],
): Promise<number[]> {
  const { residuals, columns } = await linearised(objective, x, positions);
  const misses = residuals.subarray(0, objective.parts.quoteCount);
  const freedom = misses.length - positions.length;
  const inverse = inverseOf(normalMatrix(columns));
  if (freedom <= 0 || !inverse) return [];
  const variance = dot(misses, misses) / freedom;
  return positions.map((_, k) => Math.sqrt(variance * inverse[k * positions.length + k]));
}

/** Of a parameter's size, and of a volatility. */
export const BUMP = 1e-4;

/**
 * The derivative of each parameter at `positions` in each quote's volatility. At a minimum the cost's gradient
 * stays zero, so this is minus its derivative in the quote over its derivative in the parameters. Both are central
 * differences of the gradient, and so include the curvature that Gauss-Newton drops. `bumped` has the volatilities
 * lower and higher by the share `BUMP`.
 */
export async function sensitivities(
  objective: Objective,
  x: Float64Array,
  positions: readonly number[],
  volatility: Float64Array,
  bumped: readonly Misses[],
): Promise<Float64Array[]> {
  const { parts } = objective;
  const size = positions.length;
  const gradientAt = async (j: number, value: number): Promise<number[]> => {
    const { residuals, columns } = await linearised(objective, x.with(j, value), positions);
    return columns.map((column) => dot(column, residuals));
  };
  const hessian = new Float64Array(size * size);
  for (const [k, j] of positions.entries()) {
    const step = BUMP * Math.max(Math.abs(x[j]), parts.space.scale[j]);
    const [low, high] = [
      Math.max(x[j] - step, parts.space.lower[j]),
      Math.min(x[j] + step, parts.space.upper[j]),
    ];
    const [below, above] = [await gradientAt(j, low), await gradientAt(j, high)];
    for (let m = 0; m < size; m++) {
      const half = (above[m] - below[m]) / (high - low) / 2;
      hessian[k * size + m] += half;
      hessian[m * size + k] += half;
    }
  }
  const inverse = inverseOf(hessian);
  if (!inverse) return [];

  // Each residual depends on its own quote alone, so all quotes can move at once.
  const down = await linearised(new Objective({ ...parts, misses: bumped[0] }), x, positions);
  const up = await linearised(new Objective({ ...parts, misses: bumped[1] }), x, positions);
  return positions.map((_, k) =>
    volatility.map((level, i) => {
      let total = 0;
      for (let m = 0; m < size; m++) {
        const change = up.columns[m][i] * up.residuals[i] - down.columns[m][i] * down.residuals[i];
        total -= inverse[k * size + m] * change;
      }
      return total / (2 * BUMP * level);
    }),
  );
}
