import { designPoints, lasso, leastSquares, ridge, spline } from '@kolmo/surrogates';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';

vi.setConfig({ testTimeout: 30_000 });

const all = { heldOutShare: 0 };
const square = { a: [-1, 1], b: [-1, 1] };
const corners = { a: [-1, -1, 1, 1], b: [-1, 1, -1, 1] };
const noise = async (count) =>
  (await designPoints({ e: [-1, 1] }, { type: 'latin-hypercube', count, seed: 9 })).e;

test('a line has the slope and intercept of the textbook sums', async () => {
  const point = fc.tuple(fc.integer({ min: -50, max: 50 }), fc.integer({ min: -50, max: 50 }));
  const tables = fc.uniqueArray(point, { minLength: 2, selector: ([x]) => x });
  const property = fc.asyncProperty(tables, async (rows) => {
    const mean = (of) => rows.reduce((sum, row) => sum + of(...row), 0) / rows.length;
    const [x0, y0] = [mean((x) => x), mean((_, y) => y)];
    const slope = mean((x, y) => (x - x0) * (y - y0)) / mean((x) => (x - x0) ** 2);
    const table = { inputs: { x: rows.map(([x]) => x) }, values: rows.map(([, y]) => y) };
    const { chosen } = (await leastSquares({ degree: 1 }).fit(table, all)).diagnostics;
    expect(chosen.slopes.x).toBeCloseTo(slope, 9);
    expect(chosen.intercept).toBeCloseTo(y0 - slope * x0, 8);
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test('finds the degree of a polynomial on skewed inputs far from zero, with its derivatives', async () => {
  const { u, b } = await designPoints({ u: [0, 6], b: [0, 1] }, { count: 300 });
  const a = u.map((value) => 1e6 + Math.exp(value));
  const values = a.map((x, row) => ((x - 1e6) / 100) ** 3 * b[row] + b[row] ** 2);
  const fit = await leastSquares().fit({ inputs: { a, b }, values });
  expect(fit.diagnostics.chosen.degree).toBe(4);
  expect(fit.validation.maxError).toBeLessThan(1e-9);
  expect(fit.gradient([1e6 + 200, 0.5]).b).toBeCloseTo(9, 8);
  expect(fit.hessian([1e6 + 200, 0.5]).a.b).toBeCloseTo(0.12, 9);
});

test('on an orthogonal design ridge divides by 1 + penalty, and the LASSO subtracts it', async () => {
  const table = { inputs: corners, values: corners.a.map((a, row) => 5 + 3 * a - 0.2 * corners.b[row]) };
  const slopes = async (learner) => (await learner.fit(table, all)).diagnostics.chosen.slopes;
  expect(await slopes(ridge({ degree: 1, penalty: 1 }))).toEqual({
    a: expect.closeTo(1.5, 12),
    b: expect.closeTo(-0.1, 12),
  });
  expect(await slopes(lasso({ degree: 1, penalty: 0.5 }))).toEqual({ a: expect.closeTo(2.5, 12), b: 0 });
});

test('the cross-validated LASSO finds two inputs among more inputs than rows', async () => {
  const domain = Object.fromEntries(Array.from({ length: 80 }, (_, i) => [`x${i}`, [-1, 1]]));
  const inputs = await designPoints(domain, { type: 'latin-hypercube', count: 75 });
  const values = (await noise(75)).map((e, row) => 3 * inputs.x4[row] - 2 * inputs.x9[row] + 0.1 * e);
  const { diagnostics, validation } = await lasso().fit({ inputs, values });
  expect(diagnostics.converged).toBe(true);
  expect(diagnostics.chosen.terms).toBeLessThan(30);
  expect(diagnostics.chosen.slopes.x4).toBeCloseTo(3, 0);
  expect(validation.r2).toBeGreaterThan(0.99);
  await expect(leastSquares().fit({ inputs, values })).rejects.toThrow(
    /81 coefficients, but there are only 60/,
  );
});

test('collinear inputs give the smallest fit, and a warning', async () => {
  const { a } = await designPoints({ a: [0, 1] }, { count: 50 });
  const fit = await leastSquares().fit({
    inputs: { a, b: a.map((x) => 2 * x + 1) },
    values: a.map((x) => 4 * x),
  });
  expect(fit.validation.maxError).toBeLessThan(1e-10);
  expect(fit.gradient([0.5, 2])).toEqual({ a: expect.closeTo(2, 2), b: expect.closeTo(1, 2) });
  expect(fit.diagnostics.warnings[0]).toMatch(/collinear/);
});

test("a spline's error falls with the fourth power of the segments", async () => {
  const data = { domain: { x: [0, 3] }, pricer: ({ x }) => Math.sin(2 * x) };
  const error = async (segments) => (await spline({ segments, penalty: 1e-14 }).fit(data)).validation.rmse;
  expect(Math.log2((await error(16)) / (await error(32)))).toBeCloseTo(4, 0);
});

test('a spline smooths noise away, and becomes a plane under a large penalty', async () => {
  const { x } = await designPoints({ x: [0, 3] }, { count: 500 });
  const values = (await noise(500)).map((e, row) => Math.sin(2 * x[row]) + 0.5 * e);
  const fit = await spline().fit({ domain: { x: [0, 3] }, inputs: { x }, values }, all);
  // The noise is 0.29, and about 8 degrees of freedom leave 0.29 sqrt(8 / 500) = 0.04 of it.
  expect((await fit.validate({ pricer: (point) => Math.sin(2 * point.x) })).validation.rmse).toBeLessThan(
    0.07,
  );
  const stiff = await spline({ segments: 3, penalty: 1e5 }).fit({
    domain: square,
    pricer: ({ a, b }) => a * a + 2 * b,
  });
  expect(stiff.predict([0.9, 0.5])).toBeCloseTo(1 / 3 + 1, 3);
});

test('bad settings are named', async () => {
  expect(() => ridge({ penalty: -1 })).toThrow(/penalty must be a positive number/);
  expect(() => leastSquares({ degre: 2 })).toThrow(/no setting "degre".*degree/);
  const domain = { ...square, c: [0, 1], d: [0, 1] };
  await expect(spline().fit({ domain, pricer: () => expect.unreachable() })).rejects.toThrow(/1 to 3 inputs/);
});
