import {
  designPoints,
  gaussianProcess,
  gradientBoosting,
  kernelRegression,
  leastSquares,
} from '@kolmo/surrogates';
import {
  nearestNeighbours,
  piecewiseLinear,
  ridge,
  spline,
  updateGaussianProcess,
  withInputs,
} from '@kolmo/surrogates';
import { expect, test } from 'vitest';

const domain = { x: [0, 1] };
const inputs = await designPoints(domain, { count: 400 });
// Every other row is fifty times as noisy.
const standardErrors = inputs.x.map((_, row) => (row % 2 ? 0.5 : 0.01));
const values = inputs.x.map(
  (x, row) => Math.sin(2 * x) + standardErrors[row] * Math.SQRT2 * Math.sin(row ** 2),
);
const heldOut = { pricer: ({ x }) => Math.sin(2 * x) };

test.each([
  ['least squares', leastSquares({ degree: 5 })],
  ['ridge', ridge()],
  ['spline', spline()],
  ['piecewise linear', piecewiseLinear({ slices: 8 })],
  ['kernel regression', kernelRegression({ bandwidth: 0.05 })],
  ['nearest neighbours', nearestNeighbours({ neighbours: 13 })],
])('%s trusts precise rows more', async (_, learner) => {
  const plain = await learner.fit({ domain, inputs, values, heldOut });
  const weighted = await learner.fit({ domain, inputs, values, standardErrors, heldOut });
  expect(weighted.validation.rmse).toBeLessThan(plain.validation.rmse / 2);
});

test('trees say that they do not', async () => {
  const fit = await gradientBoosting({ trees: 2 }).fit({ inputs, values, standardErrors });
  expect(fit.diagnostics.warnings[0]).toMatch(/same weight/);
});

test('a spline leaves constant columns out of its three inputs', async () => {
  const fixed = (value) => inputs.x.map(() => value);
  const table = { a: fixed(1), x: inputs.x, b: fixed(0), c: fixed(-2), d: fixed(7) };
  const fit = await spline().fit({ inputs: table, values: inputs.x.map((x) => x ** 3) });
  const point = { a: 1, x: 0.5, b: 0, c: -2, d: 7 };
  expect(fit.gradient(point)).toEqual({ a: 0, x: expect.closeTo(0.75, 4), b: 0, c: 0, d: 0 });
});

test('formulas on a pricer are trained out to the corners', { timeout: 60_000 }, async () => {
  const box = { spot: [80, 120], strike: [80, 120], volatility: [0.1, 0.5], time: [0.25, 2] };
  const pricer = ({ spot, strike, volatility, time }) =>
    Math.sin(Math.log(strike / spot) / volatility / Math.sqrt(time));
  const formulas = ['standardMoneyness(strike, spot, volatility, time)'];
  const fit = await withInputs(spline(), formulas).fit({ domain: box, pricer });
  expect(fit.validation.maxError).toBeLessThan(0.01);
  const process = await withInputs(gaussianProcess(), formulas).fit({
    domain: box,
    pricer,
    design: { count: 30 },
  });
  await expect(updateGaussianProcess(process, { inputs: [], values: [] })).rejects.toThrow(
    /withInputs.*Fit again/,
  );
});
