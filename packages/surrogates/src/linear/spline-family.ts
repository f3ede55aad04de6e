// A row touches only neighbouring B-splines, so the normal equations are banded. B-splines sum to one, and so need no constant.
import { addMultiple, dot } from '@kolmo/math';
import type { Axis } from '../domain.js';
import { Banded } from './banded.js';
import type { Moments } from './moments.js';
import type { Family } from './regression.js';
import { solveSteadily } from './solvers.js';
import { SplineBasis } from './spline-model.js';

const ROWS_BETWEEN_PAUSES = 2048;

/** Splines with `counts` coefficients along the inputs, penalised by their squared second differences. */
export function splineFamily(axes: readonly Axis[], counts: readonly number[]): Family {
  const basis = new SplineBasis(axes, counts);
  const { size } = basis;
  const reach = Math.max(...basis.offsets);
  const roughness = roughnessOf(counts, new Banded(size, reach));
  const end = roughness.values.length;
  // The moments are the sums of B B' and of B y, then those of the weights and of y².
  const partsOf = (moments: Moments): { normal: Banded; target: Float64Array; totals: Float64Array } => ({
    normal: new Banded(size, reach, moments.subarray(0, end)),
    target: moments.subarray(end, -2),
    totals: moments.subarray(-2),
  });

  return {
    async momentsOf({ columns, values, weights, pause }, rows) {
      const moments = new Float64Array(end + size + 2);
      const { normal, target, totals } = partsOf(moments);
      const x = new Float64Array(columns.length);
      for (let k = 0; k < rows.length; k++) {
        if (k % ROWS_BETWEEN_PAUSES === 0) await pause();
        const row = rows[k];
        const weight = weights?.[row] ?? 1;
        for (let i = 0; i < x.length; i++) x[i] = columns[i][row];
        addRow(basis, basis.moveTo(x, -1, -1), weight, values[row], normal, target);
        totals[0] += weight;
        totals[1] += weight * values[row] ** 2;
      }
      return moments;
    },
    problemOf(moments) {
      const { normal, target } = partsOf(moments.map((sum) => sum / moments[end + size]));
      return {
        target,
        async solve(penalty, { isTrial }) {
          const system = new Banded(size, reach, normal.values.slice());
          addMultiple(system.values, penalty, roughness.values);
          return { ...(await solveSteadily(system, target, isTrial)), intercept: 0 };
        },
      };
    },
    squaredError(moments, { coefficients }) {
      const { normal, target, totals } = partsOf(moments);
      return totals[1] - 2 * dot(coefficients, target) + dot(coefficients, normal.times(coefficients));
    },
  };
}

function addRow(
  { offsets, weights }: SplineBasis,
  first: number,
  weight: number,
  label: number,
  normal: Banded,
  target: Float64Array,
): void {
  const { values } = normal;
  for (let a = 0; a < offsets.length; a++) {
    const own = weight * weights[a];
    const start = normal.origin(first + offsets[a]) + first;
    target[first + offsets[a]] += own * label;
    for (let b = 0; b < offsets.length; b++)
      if (offsets[b] <= offsets[a]) values[start + offsets[b]] += own * weights[b];
  }
}

/** Adds to `form` the quadratic form that sums the squared second differences along every input. */
function roughnessOf(counts: readonly number[], form: Banded): Banded {
  const stencil = [1, -2, 1];
  let stride = form.size;
  for (const count of counts) {
    stride /= count;
    for (let first = 0; first < form.size; first++) {
      if (Math.floor(first / stride) % count > count - 3) continue;
      for (let i = 0; i < stencil.length; i++)
        for (let j = 0; j <= i; j++)
          form.values[form.origin(first + i * stride) + first + j * stride] += stencil[i] * stencil[j];
    }
  }
  return form;
}
