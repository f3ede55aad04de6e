import { designPoints, kernelRegression, nearestNeighbours, piecewiseLinear } from '@kolmo/surrogates';
import { column, defineKernel, run } from '@kolmo/kernel';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';

vi.setConfig({ testTimeout: 30_000 });

const all = { heldOutShare: 0 };
const domain = { a: [0, 1], b: [0, 1] };

test('nearest neighbours agree with a full sort', async () => {
  const { a, b } = await designPoints(domain, { type: 'latin-hypercube', count: 300 });
  const deviation = (x) =>
    Math.sqrt(x.reduce((sum, u) => sum + u * u, 0) / 300 - (x.reduce((sum, u) => sum + u) / 300) ** 2);
  const [width, height] = [deviation(a), deviation(b)];
  const fit = await nearestNeighbours({ neighbours: 7 }).fit(
    { domain, inputs: { a, b }, values: [...a.keys()] },
    all,
  );
  const unit = fc.double({ min: 0, max: 1, noNaN: true });
  const property = fc.property(unit, unit, (x, y) => {
    const distance = (row) => Math.hypot((a[row] - x) / width, (b[row] - y) / height);
    const nearest = [...a.keys()].sort((i, j) => distance(i) - distance(j)).slice(0, 7);
    expect(fit.predict([x, y])).toBeCloseTo(nearest.reduce((sum, row) => sum + row) / 7, 10);
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

test('tied neighbours all count, in a kernel too', async () => {
  const table = { inputs: { x: [0.1, 0.2, 0.3, 0.3] }, values: [1, 2, 4, 6] };
  const fit = await nearestNeighbours({ neighbours: 1 }).fit(table, all);
  const { predict, parameters } = fit.toGraph();
  const kernel = defineKernel({ outputs: { y: predict({ x: column('x') }) } });
  const { outputs } = await run(kernel, { rows: 2, columns: { x: [0.25, 0.29] }, parameters });
  expect([fit.predict([0.25]), fit.predict([0.29]), ...outputs.y]).toEqual([4, 5, 4, 5]);
});

test('kernel regression on two points is a logistic curve', async () => {
  const fit = await kernelRegression({ bandwidth: 0.5 }).fit({ inputs: { x: [-1, 1] }, values: [0, 1] }, all);
  const value = 1 / (1 + Math.exp(-8 * 0.2));
  expect(fit.predict([0.2])).toBeCloseTo(value, 14);
  expect(fit.hessian([0.2]).x.x).toBeCloseTo(64 * value * (1 - value) * (1 - 2 * value), 11);
});

test.each([
  ['kernel regression', kernelRegression()],
  ['nearest neighbours', nearestNeighbours()],
  ['piecewise linear', piecewiseLinear()],
])('%s picks a width that removes most of the noise', async (_, learner) => {
  const { x, e } = await designPoints({ x: [0, 3], e: [-0.5, 0.5] }, { type: 'latin-hypercube', count: 600 });
  const values = x.map((at, row) => Math.sin(2 * at) + e[row]);
  const heldOut = { pricer: (point) => Math.sin(2 * point.x) };
  for (const dates of [undefined, [...x.keys()]]) {
    const fit = await learner.fit({ domain: { x: [0, 3] }, inputs: { x }, values, dates, heldOut });
    expect(fit.validation.rmse).toBeLessThan(0.29 / 3);
  }
});

test('cells are cut at the median, and are exact for a kink there', async () => {
  const x = Array.from({ length: 40 }, (_, k) => k * k);
  const fit = await piecewiseLinear({ slices: 2 }).fit(
    { inputs: { x }, values: x.map((at) => Math.max(at - 400, 0)) },
    all,
  );
  expect([399, 401, 1500].map((at) => fit.predict([at]))).toEqual(
    [0, 1, 1100].map((y) => expect.closeTo(y, 8)),
  );
});

test('cells survive an input with few levels', async () => {
  const { a, b } = await designPoints(domain, { count: 400 });
  const flag = a.map(Math.round);
  const fit = await piecewiseLinear({ slices: 4 }).fit({
    inputs: { flag, b },
    values: b.map((y, row) => y * (1 + flag[row])),
  });
  expect(fit.validation.maxError).toBeLessThan(1e-9);
});
