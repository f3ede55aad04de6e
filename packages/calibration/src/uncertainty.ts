// How well the quotes pin the parameters down, and how the parameters follow the quotes.
import { dot } from '@kolmo/math';
import type { Misses } from './loss.js';
import { Objective } from './objective.js';

export function normalMatrix(columns: readonly Float64Array[]): Float64Array {
  const size = columns.length;
  const normal = new Float64Array(size * size);
  for (let j = 0; j < size; j++)
    for (let k = 0; k <= j; k++) normal[j * size + k] = normal[k * size + j] = dot(columns[j], columns[k]);
  return normal;
}

/** Of each diagonal entry. It keeps a singular matrix invertible. */
const RIDGE = 1e-13;

/**
 * Of a symmetric matrix, with huge entries where it is singular. There is none if it is indefinite. At a handful of
 * parameters, elimination in place is done before the blocked routines of @kolmo/math have set up.
 */
export function inverseOf(matrix: Float64Array): Float64Array | undefined {
  const size = Math.sqrt(matrix.length);
  const a = matrix.slice();
  for (let at = 0; at < a.length; at += size + 1) a[at] += RIDGE * a[at] || 1e-300;
  for (let k = 0; k < size; k++) {
    const pivot = a[k * size + k];
    if (!(pivot > 0 && pivot < Infinity)) return undefined;
    a[k * size + k] = 1;
    for (let j = 0; j < size; j++) a[k * size + j] /= pivot;
    for (let i = 0; i < size; i++) {
      if (i === k) continue;
      const factor = a[i * size + k];
      a[i * size + k] = 0;
      for (let j = 0; j < size; j++) a[i * size + j] -= factor * a[k * size + j];
    }
  }
  return size > 0 ? a : undefined;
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
  const both = new Float64Array(rows * (x.length + 1));
  const [residuals, jacobian] = [both.subarray(0, rows), both.subarray(rows)];
  await objective.fill(x, residuals, jacobian);
  return { residuals, columns: positions.map((j) => jacobian.subarray(j * rows, (j + 1) * rows)) };
}

/**
 * Of the parameters at `positions`, if the misses were independent noise. None without more quotes than those.
 * `shocks` are errors of the pricer in the residuals. How far each would move the fit is added.
 */
export async function standardErrors(
  objective: Objective,
  x: Float64Array,
  positions: readonly number[],
  shocks: readonly Float64Array[],
): Promise<number[]> {
  const { residuals, columns } = await linearised(objective, x, positions);
  const misses = residuals.subarray(0, objective.parts.quoteCount);
  const freedom = misses.length - positions.length;
  const inverse = inverseOf(normalMatrix(columns));
  if (freedom <= 0 || !inverse) return [];
  const variance = dot(misses, misses) / freedom;
  const pushes = shocks.map((shock) => Float64Array.from(columns, (column) => dot(column, shock)));
  return positions.map((_, k) => {
    const row = inverse.subarray(k * positions.length, (k + 1) * positions.length);
    return Math.sqrt(pushes.reduce((total, push) => total + dot(row, push) ** 2, variance * row[k]));
  });
}

/** Errors in the model's volatilities as errors in the residuals. `toVolatility` is for a pricer of values. */
export async function residualShocks(
  objective: Objective,
  x: Float64Array,
  noise: readonly Float64Array[],
  toVolatility: Float64Array | undefined,
): Promise<Float64Array[]> {
  const { misses, unit } = objective.parts;
  const blank = new Float64Array(objective.residualCount);
  const chain = await misses.fill(await objective.price(x, false), unit, blank);
  return noise.map((errors) => blank.map((_, i) => (errors[i] * chain[i]) / (toVolatility?.[i] ?? 1) || 0));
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
