import { defineKernel, exp, postorder, run, stack } from '@kolmo/kernel';
import { forward } from '@kolmo/market';
import { defineModel, modelSchema, simulate } from '@kolmo/sde';
import { processOf, timeGrid, walk } from '@kolmo/sde/engine';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

const market = { spot: 100, rate: 0.03, dividendYield: 0.01 };
const heston = { type: 'heston', v0: 0.04, kappa: 1.5, theta: 0.04, volOfVol: 0.5, rho: -0.7 };
const typedHeston = {
  parameters: { v0: 0.04, kappa: 1.5, theta: 0.04, xi: 0.5 },
  state: { S: 'spot', v: 'v0' },
  drift: { S: '(r - q) * S', v: 'kappa * (theta - max(v, 0))' },
  diffusion: { S: 'sqrt(max(v, 0)) * S', v: 'xi * sqrt(max(v, 0))' },
  correlation: -0.7,
};

const every = (values, stride, offset = 0) => values.filter((_, k) => k % stride === offset);

function expectMean(values, expected) {
  const mean = values.reduce((a, b) => a + b) / values.length;
  const variance = values.reduce((total, x) => total + (x - mean) ** 2, 0) / (values.length - 1);
  expect(Math.abs(mean - expected)).toBeLessThan(4 * Math.sqrt(variance / values.length) + 1e-9);
}

describe('distributions', () => {
  test('Black-Scholes returns are normal and independent from date to date', async () => {
    const model = { type: 'black-scholes', volatility: 0.3 };
    const { values, steps } = await simulate({ model, market, times: [0.25, 0.5, 1.5], paths: 50_000 });
    expect(steps).toBe(3);
    const [a, b, c] = [0, 1, 2].map((k) => every(values.S, 3, k).map((S) => Math.log(S / 100)));
    const z = [
      a.map((x) => (x + 0.025 * 0.25) / 0.15),
      b.map((x, p) => (x - a[p] + 0.025 * 0.25) / 0.15),
      c.map((x, p) => (x - b[p] + 0.025) / 0.3),
    ];
    for (const [i, zi] of z.entries()) {
      expectMean(zi, 0);
      expectMean(
        zi.map((x) => x ** 4),
        3,
      );
      for (const [j, zj] of z.entries())
        expectMean(
          zi.map((x, p) => x * zj[p]),
          Number(i === j),
        );
    }
  });

  const ones = [0, 1, 2].map(() => [1, 1, 1]);
  const matrix = [
    [1, 0.6, -0.3],
    [0.6, 1, 0.2],
    [-0.3, 0.2, 1],
  ];
  test.each([
    [2, -0.8],
    [3, -0.5],
    [7, 0.4],
    [3, matrix],
    [3, ones],
  ])('%i assets have the correlation %j', async (n, correlation) => {
    const { values } = await simulate({
      model: { type: 'black-scholes', volatility: 1, correlation },
      market: { spot: Array(n).fill(1), rate: 0.5 },
      times: [1],
      paths: 20_000,
    });
    const z = Array.from({ length: n }, (_, i) => every(values.S, n, i).map(Math.log));
    for (let i = 0; i < n; i++) {
      for (let j = 0; j <= i; j++) {
        expectMean(
          z[i].map((x, p) => x * z[j][p]),
          i === j ? 1 : (correlation[i]?.[j] ?? correlation),
        );
      }
    }
  });

  const hard = { ...heston, v0: 0.09, kappa: 13, theta: 0.06, volOfVol: 4, rho: -0.6 };
  test.each([heston, hard, { ...heston, rho: 0.3 }, { ...heston, volOfVol: 1e-9, v0: 0.1 }])(
    'QE keeps the forward and two moments of the variance on long steps: %j',
    async (model) => {
      const { v0, kappa, theta, volOfVol } = model;
      const { values } = await simulate({ model, market, times: [0.5], steps: 2, paths: 200_000 });
      const decay = Math.exp(-kappa * 0.5);
      const mean = theta + (v0 - theta) * decay;
      const variance = ((volOfVol ** 2 * (1 - decay)) / kappa) * (v0 * decay + (theta * (1 - decay)) / 2);
      expectMean(values.S, forward(market, 0.5));
      expectMean(values.v, mean);
      expectMean(
        values.v.map((v) => (v - mean) ** 2),
        variance,
      );
    },
  );

  test('QE stays finite and positive at the edges of its parameters, in both precisions', async () => {
    const edge = (high) => fc.oneof(fc.constant(0), fc.double({ min: 0, max: high, noNaN: true }));
    const rho = fc.oneof(fc.constantFrom(-1, 0, 1), fc.double({ min: -1, max: 1, noNaN: true }));
    const parameters = fc.record({ v0: edge(1), kappa: edge(30), theta: edge(1), volOfVol: edge(5), rho });
    const property = fc.asyncProperty(parameters, edge(2), fc.boolean(), async (given, time, single) => {
      const precision = single ? 'float32' : 'float64';
      const model = { type: 'heston', ...given };
      const { values } = await simulate({ model, market, times: [time], steps: 24, paths: 64, precision });
      expect(values.S.every((S) => S > 0) && values.v.every((v) => v >= 0)).toBe(true);
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test('forwards follow the curves, one for each asset', async () => {
    const curved = {
      spot: [100, 50],
      rate: { times: [0.5, 2], rates: [0.01, 0.08] },
      dividendYield: [0.02, { times: [0, 1], rates: [0.06, 0] }],
    };
    const times = [0.3, 1, 3];
    const model = { type: 'black-scholes', volatility: 0 };
    const { values } = await simulate({ model, market: curved, times, paths: 1 });
    const forwards = times.flatMap((time) => [0, 1].map((asset) => forward(curved, time, asset)));
    forwards.forEach((expected, k) => expect(values.S[k]).toBeCloseTo(expected, 10));
  });
});

describe("a user's model", () => {
  test('has the paths of the built-in one with the same equations', async () => {
    const request = { market, times: [0.5, 1], steps: 50, paths: 100 };
    const typed = await simulate({ ...request, model: defineModel(typedHeston) });
    expect(typed.values).toEqual((await simulate({ ...request, model: heston, scheme: 'euler' })).values);
  });

  test('is plain data, with or without its type', () => {
    const model = defineModel(typedHeston);
    expect(modelSchema.parse(JSON.parse(JSON.stringify(model)))).toEqual(model);
    expect(modelSchema.parse(typedHeston)).toEqual(model);
  });

  test("converges at Euler's first order", async () => {
    const model = defineModel({ state: { x: 1 }, drift: { x: '2 * t - x' }, diffusion: { x: 0 } });
    const error = async (steps) =>
      (await simulate({ model, market, times: [1], steps, paths: 1 })).values.x[0] - 3 / Math.E;
    expect((await error(100)) / (await error(200))).toBeCloseTo(2, 1);
  });

  test('keeps the sign of a state that is stepped in logarithms', async () => {
    const model = defineModel({
      state: { x: -2 },
      drift: { x: 'x / 2 - 0.2 * x' },
      diffusion: { x: '-x * 0.9' },
    });
    const { values, scheme } = await simulate({ model, market, times: [1], paths: 50_000 });
    expect(scheme).toBe('exact');
    expect(values.x.every((x) => x < 0)).toBe(true);
    expectMean(values.x, -2 * Math.exp(0.3));
  });

  test('may mix vector and scalar states', async () => {
    const model = defineModel({
      parameters: { loading: [1, 2] },
      state: { S: 'spot', level: 0.2 },
      drift: { S: 'r * S', level: '0.2 - level' },
      diffusion: { S: 'loading * level * S', level: 0.05 },
      correlation: 0.3,
    });
    const two = { spot: [100, 50], rate: 0.05 };
    const { values } = await simulate({ model, market: two, times: [1], steps: 8, paths: 50_000 });
    expectMean(every(values.S, 2, 1), 50 * Math.exp(0.05));
    expectMean(values.level, 0.2);
  });
});

describe('the engine', () => {
  const unobserved = { start: () => ({}), observe: () => ({}) };
  const nodesOf = (model, spot) =>
    postorder([walk(processOf({ model, market: { spot, rate: 0 } }), unobserved).last.price]);

  test('takes no exponential in a step of a model stepped in logarithms', () => {
    expect(nodesOf(defineModel(typedHeston), 100).filter(({ op }) => op === 'exp')).toHaveLength(1);
  });

  test('builds as many nodes for 500 assets as for 10', () => {
    const model = { type: 'black-scholes', volatility: 0.2, correlation: 0.3 };
    expect(nodesOf(model, Array(500).fill(1)).length).toBe(nodesOf(model, Array(10).fill(1)).length);
  });

  test('takes its noise as an input', async () => {
    const process = processOf({ model: { type: 'black-scholes', volatility: 0.2 }, market });
    const noise = () => ({ initial: {}, draw: () => ({ normals: stack([exp(0)]), state: {} }) });
    const kernel = defineKernel({ outputs: { S: walk(process, unobserved, { noise }).last.price } });
    const { outputs } = await run(kernel, { rows: 1, parameters: process.values(timeGrid([1, 2], 2)) });
    expect(outputs.S[0]).toBeCloseTo(100 * Math.exp(0.4), 10);
  });

  test('gives a path the same values in any batch', async () => {
    const request = { model: heston, market, times: [1], steps: 4 };
    const all = await simulate({ ...request, paths: 300 });
    const part = await simulate({ ...request, paths: 100, firstPath: 200 });
    expect(part.values.S).toEqual(all.values.S.slice(200));
  });
});

describe('refusals', () => {
  const bs = { type: 'black-scholes', volatility: 0.2 };
  const three = { spot: [1, 2, 3], rate: 0 };
  const typed = (change) => ({ ...typedHeston, ...change });
  test.each([
    [{ model: { ...heston, rho: -70 } }, /model.rho.*-70.*-0.7/],
    [{ model: { ...bs, volatility: 20 } }, /model.volatility.*0.2/],
    [{ model: { ...bs, volatility: [0.1, 0.2] }, market: three }, /2 entries but market.spot has 3/],
    [{ model: { ...bs, correlation: -0.6 }, market: three }, /\[-0.5, 1\]/],
    [{ model: { ...bs, correlation: [[1]] }, market: three }, /1 rows.*3 Brownian/],
    [{ model: bs, market: { spot: Array(1001).fill(1), rate: 0 } }, /at most 1000 assets/],
    [{ model: heston, market: three }, /one asset/],
    [{ model: heston, scheme: 'exact' }, /"qe" or "euler"/],
    [{ model: { ...heston, rho: 0.9, volOfVol: 5 }, steps: 2 }, /steps must be at least 5/],
    [{ model: typed({ drift: { v: 'kapa * v' } }) }, /model.drift.v[^]*kappa/],
    [{ model: typed({ drift: { V: '0' } }) }, /only states, got "V"/],
    [{ model: typed({ parameters: { r: 1 } }) }, /taken, got "r"/],
    [
      { model: typed({ diffusion: { S: 'S', v: '3 * sqrt(v)' } }) },
      /state v became NaN on path \d+.*max\(v, 0\)/,
    ],
    [{ model: bs, times: [1, 0.5] }, /times\[1\]/],
    [{ model: bs, paths: 2e8 }, /streamPaths/],
    [{ model: bs, path: 10 }, /paths/],
  ])('%j', async (request, message) => {
    const refusal = simulate({ market, times: [1], ...request });
    await expect(refusal).rejects.toThrow(message);
    await expect(refusal).rejects.toHaveProperty('name', 'InputError');
  });
});
