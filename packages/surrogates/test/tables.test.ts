import { designPoints, drift, heldOutDesign, leastSquares, nearestNeighbours } from '@kolmo/surrogates';
import { expect, test, vi } from 'vitest';

vi.setConfig({ testTimeout: 30_000 });

const domain = { a: [0, 1], b: [0, 1] };
const line = leastSquares({ degree: 1 });
const count = (length) => Array.from({ length }, (_, k) => k);

test.each(['sobol', 'halton', 'latin-hypercube'])(
  'a %s design has one point in each stratum',
  async (type) => {
    const { a } = await designPoints(domain, { type, count: 64 });
    expect([...a].map((x) => Math.floor(64 * x)).sort((x, y) => x - y)).toEqual(count(64));
    expect((await designPoints(domain, { type, count: 64 })).a).toEqual(a);
    expect((await designPoints(domain, { type, count: 64, seed: 2 })).a).not.toEqual(a);
    expect(heldOutDesign(domain).a.filter((x) => a.includes(x))).toHaveLength(0);
  },
);

test('a grid reaches both ends, and replicates are consecutive', async () => {
  const { a, b } = await designPoints(
    { a: [0, 1], b: [0.1, 0.3] },
    { type: 'grid', count: 8, replicates: 2 },
  );
  expect([...a]).toEqual([0, 0, 0, 0, 1, 1, 1, 1]);
  expect([...b]).toEqual([0.1, 0.1, 0.3, 0.3, 0.1, 0.1, 0.3, 0.3]);
});

test('a grid that crowds the edges has the Chebyshev extrema', async () => {
  const { a } = await designPoints({ a: [-1, 1] }, { type: 'grid', count: 4, density: 'edges' });
  expect([...a]).toEqual([-1, -0.5, 0.5, 1].map((x) => expect.closeTo(x, 14)));
});

test('an inferred domain has a margin that does not cross zero', async () => {
  const fit = await nearestNeighbours().fit({
    inputs: { a: [100, 200], b: [0, 1], c: [0.001, 1] },
    values: [1, 2],
  });
  expect(fit.domain).toEqual({ a: [99, 201], b: [0, 1.01], c: [0.0005, expect.closeTo(1.00999, 12)] });
});

test('a repeated row never tests its own copy, and the order of the rows does not matter', async () => {
  const x = [...count(100), ...count(100)];
  const fitOn = (rows, seed) =>
    nearestNeighbours({ neighbours: 1 }).fit(
      { inputs: { x: rows }, values: rows.map((at) => at * at) },
      { seed },
    );
  const { validation, diagnostics } = await fitOn(x, 1);
  expect([diagnostics.samples, validation.points]).toEqual([160, 40]);
  expect(validation.quantiles.p50).toBeGreaterThan(0.5);
  expect((await fitOn(x.toReversed(), 1)).validation.rmse).toBe(validation.rmse);
  expect((await fitOn(x, 2)).validation.rmse).not.toBe(validation.rmse);
});

test('dated rows are split in time, never within a date, and their drift is reported', async () => {
  const x = count(100).toReversed();
  const dates = x.map((k) => new Date(Date.UTC(2024, 0, 1 + Math.floor(k / 25))));
  const fit = await line.fit({ inputs: { x }, values: x.map((k) => k + (k >= 75 ? 3 : 0)), dates });
  expect(fit.validation).toMatchObject({ points: 25, bias: expect.closeTo(-3, 9) });
  expect(fit.diagnostics.warnings).toEqual([expect.stringMatching(/drifted .* in x/)]);
  await expect(line.fit({ inputs: { x }, values: x, dates: x.map(() => 1) })).rejects.toThrow(/same date/);
});

test('replicates tell label noise from the error of the fit', async () => {
  let sign = 1;
  const { a } = await designPoints({ a: [0, 1] }, { count: 50, replicates: 4 });
  const { validation } = await line.fit({ inputs: { a }, values: a.map((x) => x + 0.3 * (sign = -sign)) });
  expect(validation.rmse).toBeCloseTo(0.3, 10);
  expect(validation.labelNoise).toMatchObject({
    rms: expect.closeTo(0.3 * Math.sqrt(4 / 3), 10),
    surrogateRmse: 0,
  });
});

test('drift names the input that moved, inside the domain or out of it', async () => {
  const inputs = await designPoints(domain, { count: 2048 });
  const fit = await line.fit({ domain, inputs, values: inputs.a });
  const { a, b } = await designPoints(domain, { type: 'latin-hypercube', count: 1000 });
  expect(drift(fit, { a, b })).toMatchObject({ rows: 1000, outside: 0, drifted: [] });
  const squeezed = drift(fit, { a: a.map(Math.sqrt), b });
  const index = count(10).reduce((sum, k) => sum + ((2 * k + 1) / 100 - 0.1) * Math.log((2 * k + 1) / 10), 0);
  expect(squeezed).toMatchObject({ drifted: ['a'], inputs: { a: { stability: expect.closeTo(index, 1) } } });
  expect(drift(fit, { a, b: b.map((y) => y + 0.1) })).toMatchObject({
    outside: 0.1,
    inputs: { b: { above: 0.1 } },
  });
});

test('a domain much wider than the table gets a warning, unless a pricer measures it', async () => {
  const inputs = await designPoints(domain, { count: 64 });
  const table = { domain: { a: [0, 2], b: [0, 1] }, inputs, values: inputs.a };
  const warningsOn = async (data) => (await line.fit(data)).diagnostics.warnings;
  expect(await warningsOn(table)).toEqual([expect.stringMatching(/past the rows in a\./)]);
  expect(await warningsOn({ ...table, domain })).toBeUndefined();
  expect(await warningsOn({ ...table, heldOut: { pricer: ({ a }) => a } })).toBeUndefined();
});
