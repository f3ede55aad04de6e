import { decodeModel, encodeModel } from '@kolmo/io/model-file';
import { column, defineKernel, gradient, run } from '@kolmo/kernel';
import {
  chebyshev,
  designPoints,
  heldOutDesign,
  loadPredictor,
  loadSurrogate,
  tensorTrain,
} from '@kolmo/surrogates';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';

const cube = (count, range = [0, 1]) =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => [`x${i}`, range]));
const total = (point) => Object.values(point).reduce((a, b) => a + b);
const rowsOf = (columns) =>
  Array.from(Object.values(columns)[0], (_, row) =>
    Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, values[row]])),
  );
const errorsOn = (surrogate, f, points) =>
  rowsOf(points).map((point) => Math.abs(surrogate.predict(point) - f(point)));
const largestError = (surrogate, f) =>
  Math.max(...errorsOn(surrogate, f, heldOutDesign(surrogate.domain, { count: 1000, seed: 11 })));
const rmse = async (surrogate, f) => {
  const errors = errorsOn(surrogate, f, await designPoints(surrogate.domain, { count: 1000, seed: 12 }));
  return Math.hypot(...errors) / Math.sqrt(errors.length);
};

/** Uniform, with a standard deviation of 1. */
function noise() {
  let state = 1;
  return () => ((state = (state * 48271) % 2147483647) / 2147483647 - 0.5) * Math.sqrt(12);
}

describe('from a pricer', { timeout: 60_000 }, () => {
  test('sin of a sum of 25 inputs has rank 2, and its derivatives', async () => {
    const f = (point) => Math.sin(total(point));
    let calls = 0;
    const pricer = (point) => (calls++, f(point));
    const surrogate = await tensorTrain({ tolerance: 1e-9 }).fit({ domain: cube(25), pricer });
    const { converged, chosen, samples } = surrogate.diagnostics;
    expect([converged, chosen.ranks]).toEqual([true, Array(24).fill(2)]);
    expect(samples).toBe(calls - surrogate.validation.points);
    expect(largestError(surrogate, f)).toBeLessThan(1e-9);
    const point = Array.from({ length: 25 }, (_, i) => (i + 1) / 27);
    expect(surrogate.gradient(point).x7).toBeCloseTo(Math.cos(total(point)), 7);
    for (const name of ['x0', 'x3', 'x24'])
      expect(surrogate.hessian(point).x3[name]).toBeCloseTo(-f(point), 6);
  });

  test('large batches compile, and have the bits of single predictions', async () => {
    // Its bonds have rank 1, a few columns, and several bands of them.
    const pricer = (x) => Math.exp(x.x0) * Math.hypot(x.x1 - x.x2 * x.x3, 0.3 + x.x4) * Math.log(x.x3);
    const domain = cube(5, [0.1, 1]);
    const warps = { x1: { around: 0.5, width: 0.3 }, x2: 'sqrt', x3: 'log' };
    const fit = await tensorTrain({ tolerance: 1e-7, warps, order: Object.keys(domain) }).fit({
      domain,
      pricer,
    });
    const points = await designPoints(domain, { count: 500 });
    points.x0[7] = 2;
    const rows = 500 * Math.ceil(2e8 / fit.diagnostics.chosen.coefficients / 500);
    const tiled = Object.entries(points).map(([name, x]) => [
      name,
      new Float64Array(rows).map((_, k) => x[k % 500]),
    ]);
    const { Instance } = WebAssembly;
    const instances = vi.spyOn(WebAssembly, 'Instance').mockImplementation(function (module, imports) {
      return new Instance(module, imports);
    });
    onTestFinished(() => instances.mockRestore());
    const { values, failures } = fit.predictBatch(Object.fromEntries(tiled));
    expect(instances).toHaveBeenCalledOnce();
    expect(failures).toHaveLength(rows / 500);
    expect(values.slice(-500)).toEqual(loadPredictor(fit.toBytes()).predictBatch(points).values);
  });

  test('it finds inputs that act together from opposite ends', async () => {
    const f = ({ x0, x2, x5 }) => Math.exp(x0 * x5) + x2;
    const surrogate = await tensorTrain({ tolerance: 1e-6 }).fit({ domain: cube(6, [-1, 1]), pricer: f });
    expect(largestError(surrogate, f)).toBeLessThan(1e-6);
    expect(surrogate.diagnostics.chosen.degrees).toMatchObject({ x1: 0, x2: 1, x3: 0, x4: 0 });
  });

  test('it puts pairs of inputs side by side', async () => {
    const f = (x) => Math.sin(3 * x.x0 * x.x3) * Math.cos(3 * x.x1 * x.x4) * Math.exp(x.x2 * x.x5);
    const surrogate = await tensorTrain({ tolerance: 1e-6 }).fit({ domain: cube(6), pricer: f });
    expect(surrogate.diagnostics.chosen.ranks.filter((_, bond) => bond % 2 === 1)).toEqual([1, 1]);
    expect(largestError(surrogate, f)).toBeLessThan(1e-6);
  });

  test('it finds warps by itself, and compiles with its derivatives', async () => {
    const f = ({ a, b, c }) => Math.hypot(a - 1.3, 0.05 + 0.05 * c) * Math.log(b);
    const domain = { a: [0, 2], b: [0.001, 1], c: [0, 1] };
    const surrogate = await tensorTrain({ tolerance: 1e-7 }).fit({ domain, pricer: f });
    const { warps, degrees } = surrogate.diagnostics.chosen;
    expect(Math.abs(warps.a.around - 1.3)).toBeLessThan(0.1);
    expect([warps.b, degrees.b]).toEqual(['log', 1]);
    expect(largestError(surrogate, f)).toBeLessThan(1e-7);

    const graph = surrogate.toGraph();
    const inputs = { a: column('a'), b: column('b'), c: column('c') };
    const {
      value,
      gradient: [slope],
    } = gradient(graph.predict(inputs), [inputs.a]);
    const columns = heldOutDesign(domain, { count: 20 });
    const call = { rows: columns.a.length, columns, parameters: graph.parameters };
    const { outputs } = await run(defineKernel({ outputs: { value, slope } }), call);
    rowsOf(columns).forEach((point, row) => {
      expect(outputs.value[row]).toBeCloseTo(surrogate.predict(point), 11);
      expect(outputs.slope[row]).toBeCloseTo(surrogate.gradient(point).a, 9);
    });
  });

  test('a looser tolerance leaves a smaller train', async () => {
    const f = (point) => 1 / (1 + total(point));
    const [loose, tight] = await Promise.all(
      [1e-3, 1e-7].map((tolerance) => tensorTrain({ tolerance }).fit({ domain: cube(5), pricer: f })),
    );
    expect(largestError(loose, f)).toBeLessThan(1e-3);
    expect(largestError(tight, f)).toBeLessThan(1e-7);
    expect(loose.diagnostics.chosen.coefficients).toBeLessThan(tight.diagnostics.chosen.coefficients / 3);
  });

  test('any sum of products is recovered', () =>
    fc.assert(
      fc.asyncProperty(
        fc.integer({ min: 1, max: 5 }),
        fc.array(fc.integer({ min: -3, max: 3 }), { maxLength: 3 }),
        async (inputs, rates) => {
          const f = (point) =>
            rates.reduce((sum, rate) => sum + rate * Math.exp((rate * total(point)) / inputs), 0);
          const surrogate = await tensorTrain({ tolerance: 1e-6 }).fit({ domain: cube(inputs), pricer: f });
          expect(largestError(surrogate, f)).toBeLessThan(1e-6);
          expect(Math.max(1, ...surrogate.diagnostics.chosen.ranks)).toBeLessThanOrEqual(
            Math.max(1, rates.length),
          );
        },
      ),
      { seed: 1, numRuns: 8, examples: [[3, []]] },
    ));

  test.each([
    [{ maxSamples: 3000 }, /maxSamples \(3000\)/],
    [{ maxRank: 3 }, /maxRank \(3\)/],
    [{ seconds: 1e-3 }, /its time/],
  ])('at a limit it returns its best and says why %#', async (limit, reason) => {
    const pricer = (point) => Math.max(total(point) - 2, 0);
    const { diagnostics } = await tensorTrain({ tolerance: 1e-6, ...limit }).fit({ domain: cube(4), pricer });
    expect(diagnostics).toMatchObject({ converged: false, warnings: [expect.stringMatching(reason)] });
    expect(diagnostics.samples).toBeLessThanOrEqual(limit.maxSamples ?? 100_000);
  });

  test('a pricer with fresh noise is smoothed, not interpolated', async () => {
    const [f, draw] = [(point) => 1 / Math.exp(total(point)), noise()];
    const surrogate = await tensorTrain().fit({
      domain: cube(3),
      pricer: (point) => f(point) + 0.01 * draw(),
    });
    expect(surrogate.diagnostics.chosen.method).toBe('completion');
    expect(await rmse(surrogate, f)).toBeLessThan(0.002);
  });
});

describe('from a table', { timeout: 60_000 }, () => {
  const table = async (domain, count, f) => {
    const inputs = await designPoints(domain, { count, type: 'latin-hypercube' });
    return { domain, inputs, values: rowsOf(inputs).map(f) };
  };

  test('it recovers a function of rank 2 in 8 inputs from 1,500 rows', async () => {
    const f = (point) => Math.sin(total(point) / 2);
    const surrogate = await tensorTrain().fit(await table(cube(8), 1500, f));
    expect(await rmse(surrogate, f)).toBeLessThan(1e-6);
  });

  test('it finds a product of distant inputs that have no effect alone', async () => {
    const [f, draw] = [({ x0, x5 }) => x0 * x5, noise()];
    const surrogate = await tensorTrain().fit(
      await table(cube(6, [-1, 1]), 1500, (point) => f(point) + 0.05 * draw()),
    );
    expect(await rmse(surrogate, f)).toBeLessThan(0.015);
  });

  test('it trusts labels by their standard errors', async () => {
    const [f, draw] = [({ x0, x1 }) => x0 * Math.exp(x1), noise()];
    const data = await table(cube(2), 1000, f);
    const standardErrors = data.values.map((_, row) => (row % 2 ? 0.001 : 0.1));
    const values = data.values.map((value, row) => value + standardErrors[row] * draw());
    const [weighted, plain] = [{ values, standardErrors }, { values }].map((labels) =>
      tensorTrain().fit({ ...data, ...labels }),
    );
    expect(await rmse(await weighted, f)).toBeLessThan((await rmse(await plain, f)) / 4);
  });
});

test('a full grid takes a bend as its warp', async () => {
  const warps = { x: { around: 0.3, width: 0.02 } };
  const pricer = ({ x }) => Math.hypot(x - 0.3, 0.02);
  const surrogate = await chebyshev({ nodes: 25, warps }).fit({ domain: { x: [0, 1] }, pricer });
  expect(surrogate.validation.maxError).toBeLessThan(1e-12);
  expect(surrogate.hessian([0.31]).x.x).toBeCloseTo(0.02 ** 2 / pricer({ x: 0.31 }) ** 3, 7);
});

test.each([
  [{ tolerance: 0 }, /tolerance must be a positive/],
  [{ rank: 3 }, /no setting "rank"/],
  [{ order: ['x0', 'x0'] }, /order must list each of x0, x1 once/],
  [{ warps: { x0: 'log' } }, /undefined at 0/],
  [{ warps: { x0: { around: 0.5 } } }, /around, width/],
  [{ maxSamples: 50 }, /maxSamples \(50\) before its first fit/],
])('bad settings are refused %#', async (settings, message) => {
  await expect((async () => tensorTrain(settings).fit({ domain: cube(2), pricer: total }))()).rejects.toThrow(
    message,
  );
});

test('single predictions keep their bits in WebAssembly, for any ranks and zeros', async () => {
  const domain = cube(3);
  const model = decodeModel((await tensorTrain().fit({ domain, pricer: total })).toBytes());
  const points = rowsOf(await designPoints(domain, { count: 400 }));
  const draw = noise();
  const core = (...shape) => ({
    shape,
    data: new Float64Array(shape[0] * shape[1] * shape[2]).map((_, at) =>
      at % shape[2] > (7 * Math.floor(at / shape[2])) % (shape[2] + 1) ? 0 : draw(),
    ),
  });
  const rank = fc.integer({ min: 1, max: 55 });
  await fc.assert(
    fc.asyncProperty(rank, rank, fc.integer({ min: 1, max: 6 }), async (first, second, count) => {
      const tensors = {
        core0: core(1, 9, first),
        core1: core(first, count, second),
        core2: core(second, 8, 1),
      };
      const bytes = encodeModel({ ...model, tensors });
      const [fast, plain] = [await loadSurrogate(bytes), loadPredictor(bytes)];
      expect(points.map((point) => fast.predict(point))).toEqual(points.map((point) => plain.predict(point)));
    }),
    { seed: 1, numRuns: 20 },
  );
});

test('a file whose cores do not join is refused', async () => {
  const model = decodeModel((await tensorTrain().fit({ domain: cube(2), pricer: total })).toBytes());
  const core1 = { shape: [3, 1, 1], data: new Float64Array(3) };
  for (const change of [
    { tensors: { ...model.tensors, core1 } },
    { scaling: { ...model.scaling, order: [0, 0] } },
  ])
    expect(() => loadPredictor(encodeModel({ ...model, ...change }), { name: 'odd.kolmo' })).toThrow(
      /^odd.kolmo is corrupt/,
    );
});
