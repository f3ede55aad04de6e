import { chebyshev, fitTable, loadPredictor } from '@kolmo/surrogates';
import {
  kernelRegression,
  lasso,
  leastSquares,
  nearestNeighbours,
  piecewiseLinear,
  ridge,
  sequential,
  spline,
  tensorTrain,
  withInputs,
} from '@kolmo/surrogates';
import { learnerConformance } from '@kolmo/surrogates/conformance';
import { describe, expect, test } from 'vitest';

// A user's own learner: it takes any table and has no derivatives.
const nearestKind = {
  name: 'nearest',
  evaluator: ({ domain, tensors: { rows, values } }) => ({
    value(x) {
      const distances = values.data.map((_, row) =>
        Math.hypot(...domain.map(({ min, max }, i) => (x[i] - rows.data[row * x.length + i]) / (max - min))),
      );
      return values.data[distances.indexOf(Math.min(...distances))];
    },
  }),
};

const nearest = {
  kind: nearestKind,
  fit: (data, options = {}) =>
    fitTable(nearestKind, data, options, { points: 400 }, async ({ columns, values }) => {
      const rows = Float64Array.from([...values].flatMap((_, row) => columns.map((column) => column[row])));
      return {
        tensors: {
          rows: { shape: [values.length, columns.length], data: rows },
          values: { shape: [values.length], data: values },
        },
        diagnostics: { converged: true, samples: values.length },
      };
    }),
};

describe.each([
  ['chebyshev', chebyshev(), 1e-5],
  [
    'warped chebyshev',
    chebyshev({ nodes: { spot: 12, variance: 7 }, warps: { spot: 'log', variance: 'sqrt' } }),
    1e-5,
  ],
  ['tensor train', tensorTrain({ tolerance: 1e-5 }), 2e-5],
  ['least squares', leastSquares(), 1e-5],
  ['ridge', ridge({ degree: 5 }), 1e-3],
  ['lasso', lasso({ degree: 5 }), 1e-3],
  ['formulas', leastSquares({ basis: ['tanh((spot - 100) / 40)', 'spot * (variance + 0.02) ^ 0.5'] }), 1e-10],
  ['spline', spline({ segments: 5 }), 1e-3],
  [
    'transformed',
    withInputs(leastSquares({ degree: 6 }), ['log(spot)', 'sqrt(variance)'], { scale: 'spot' }),
    1e-4,
  ],
  ['sequential', sequential(leastSquares({ degree: 6 }), { rounds: 2 }), 1e-3],
  ['kernel regression', kernelRegression({ bandwidth: 0.05 }), 0.1],
  ['nearest neighbours', nearestNeighbours({ neighbours: 3 }), 0.1],
  ['piecewise linear', piecewiseLinear(), 0.02],
  ["a user's learner", nearest, 0.15],
])('%s', (_, learner, tolerance) => {
  for (const { name, run } of learnerConformance(learner, { tolerance })) test(name, run, 30_000);
});

test('the suite fails a learner that is too coarse', async () => {
  const [accuracy] = learnerConformance(chebyshev({ nodes: 2 }), { tolerance: 1e-5 });
  await expect(accuracy.run()).rejects.toThrow(/error exceeds/);
});

test('a missing derivative or an unknown kind is named', async () => {
  const surrogate = await nearest.fit({ domain: { x: [0, 1] }, pricer: ({ x }) => x }, { heldOutCount: 1 });
  expect(() => surrogate.gradient([0.5])).toThrow('A nearest surrogate has no gradient.');
  expect(() => loadPredictor(surrogate.toBytes(), { name: 'a.kolmo' })).toThrow(/a.kolmo .* kind "nearest"/);
});
