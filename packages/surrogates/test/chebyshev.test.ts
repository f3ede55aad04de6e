import { chebyshev, heldOutDesign } from '@kolmo/surrogates';
import fc from 'fast-check';
import { expect, test } from 'vitest';

test('reproduces polynomials of its degree, with their derivatives, for any shape', async () => {
  const axis = fc.record({
    count: fc.integer({ min: 2, max: 7 }),
    x: fc.double({ min: 1, max: 2, noNaN: true }),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(axis, { minLength: 1, maxLength: 4 }), async (axes) => {
      const named = (value) => Object.fromEntries(axes.map((entry, i) => [`x${i}`, value(entry)]));
      const monomial = (point) =>
        axes.reduce((y, { count }, i) => y * (point[`x${i}`] / 2) ** (count - 1), 1);
      const surrogate = await chebyshev({ nodes: named(({ count }) => count) }).fit(
        { domain: named(() => [1, 2]), pricer: monomial },
        { heldOutCount: 8 },
      );
      const point = named(({ x }) => x);
      const y = monomial(point);
      expect(surrogate.predict(point)).toBeCloseTo(y, 12);
      axes.forEach((a, i) => {
        const slope = (y * (a.count - 1)) / a.x;
        expect(surrogate.gradient(point)[`x${i}`]).toBeCloseTo(slope, 10);
        axes.forEach((b, j) => {
          const second = (slope * (b.count - (i === j ? 2 : 1))) / b.x;
          expect(surrogate.hessian(point)[`x${i}`][`x${j}`]).toBeCloseTo(second, 9);
        });
      });
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('warps make roots and logarithms exact', async () => {
  const surrogate = await chebyshev({ nodes: 3, warps: { t: 'sqrt', k: 'log' } }).fit({
    domain: { t: [0, 4], k: [0.01, 100] },
    pricer: ({ t, k }) => Math.sqrt(t) * Math.log(k),
  });
  expect(surrogate.validation.maxError).toBeLessThan(1e-13);
  const { t, k } = surrogate.hessian({ t: 1, k: Math.E });
  expect(t.t).toBeCloseTo(-1 / 4, 12);
  expect(t.k).toBeCloseTo(1 / (2 * Math.E), 12);
  expect(k.k).toBeCloseTo(-1 / Math.E ** 2, 12);
  expect(() => surrogate.gradient({ t: 0, k: 2 })).toThrow('no finite derivative at t 0, k 2');
  const batch = surrogate.gradientBatch({ t: [0, 1], k: [2, 2] });
  expect(batch.failures).toMatchObject([{ row: 0, cause: 'undefined-derivative' }]);
  expect(batch.values.k[1]).toBeCloseTo(0.5, 12);
});

const fitLine = (nodes, f) =>
  chebyshev({ nodes }).fit({ domain: { x: [-1, 1] }, pricer: ({ x }) => f(x) }, { heldOutCount: 1000 });
const runge = (x) => 1 / (1 + 25 * x * x);

test("converges on Runge's function at the rate its poles set", async () => {
  const [coarse, fine] = await Promise.all([fitLine(41, runge), fitLine(81, runge)]);
  const rate = (coarse.validation.maxError / fine.validation.maxError) ** (1 / 40);
  expect(rate).toBeCloseTo((1 + Math.sqrt(26)) / 5, 2);
});

test.each([
  ['an exponential', 9, Math.exp, true],
  ['an odd function', 11, (x) => Math.sin(3 * x), true],
  ['near poles', 21, runge, false],
  ['a kink', 17, Math.abs, false],
])('the error estimate has the right size for %s', async (_, nodes, f, converged) => {
  const { diagnostics, validation } = await fitLine(nodes, f);
  expect(diagnostics.errorEstimate / validation.maxError).toBeGreaterThan(0.8);
  expect(diagnostics.errorEstimate / validation.maxError).toBeLessThan(10);
  expect(diagnostics.converged).toBe(converged);
});

test('the estimate points at the axis that needs nodes', async () => {
  const { diagnostics } = await chebyshev().fit({
    domain: { easy: [0, 1], hard: [0, 1] },
    pricer: ({ easy, hard }) => easy * Math.cos(12 * hard),
  });
  expect(diagnostics.errorByInput.easy).toBeLessThan(1e-12);
  expect(diagnostics.errorByInput.hard).toBeGreaterThan(1e-2);
});

const domain = { a: [0, 1], b: [2, 3] };
const learner = chebyshev({ nodes: { a: 3, b: 4 } });
const f = (a, b) => a * a + a * b ** 3;

test('values computed on the nodes, a batch function and a printed table agree', async () => {
  const { a, b } = learner.nodes(domain);
  const design = learner.design(domain);
  const batchPricer = async (inputs) => inputs.a.map((value, row) => f(value, inputs.b[row]));
  const printed = (column) => [...column].map((x) => Number(x.toPrecision(10))).reverse();
  for (const data of [
    { values: [...a].flatMap((x) => [...b].map((y) => f(x, y))) },
    { batchPricer },
    { inputs: { a: printed(design.a), b: printed(design.b) }, values: (await batchPricer(design)).reverse() },
  ]) {
    const surrogate = await learner.fit({ domain, ...data });
    expect(surrogate.predict([0.3, 2.2])).toBeCloseTo(f(0.3, 2.2), 12);
    expect(surrogate.validation !== undefined).toBe('batchPricer' in data);
  }
});

test('an asynchronous pricer runs no more calls at once than allowed', async () => {
  let [active, peak] = [0, 0];
  const stages = {};
  const pricer = async ({ a, b }) => {
    peak = Math.max(peak, ++active);
    await new Promise((resolve) => setTimeout(resolve, a < 0.5 ? 3 : 0));
    active--;
    return f(a, b);
  };
  const onProgress = ({ stage, done, total }) => (stages[stage] = [done, total]);
  const surrogate = await learner.fit({ domain, pricer }, { concurrency: 4, heldOutCount: 6, onProgress });
  expect(peak).toBe(4);
  expect(stages).toEqual({ training: [12, 12], validation: [10, 10] });
  expect(surrogate.validation.maxError).toBeLessThan(1e-12);
});

const pricer = () => 1;
test.each([
  [{}, { domain: { a: [1, 1] }, pricer }, /domain.a must be \[min, max\].*does not vary/],
  [{}, { pricer }, /domain must give/],
  [{}, { domain }, /Give values, a pricer/],
  [{}, { domain, values: [1, 2] }, /values must have 81 numbers.*got 2/],
  [{}, { domain, pricer: ({ a }) => 1 / a }, /returned Infinity at a 0, b 2/],
  [{}, { domain, batchPricer: ({ a }) => a.map(Math.log) }, /values\[0\].*-Infinity at a 0, b 2/],
  [{ node: 3 }, { domain, pricer }, /no setting "node"/],
  [{ nodes: { c: 3 } }, { domain, pricer }, /nodes: "c" is not an input/],
  [{ nodes: [3, 4] }, { domain, pricer }, /by input name/],
  [{ nodes: 1 }, { domain, pricer }, /nodes.a must be a whole number from 2/],
  [{ nodes: 4000 }, { domain, pricer }, /4000 x 4000 nodes exceeds/],
  [{ warps: { a: 'log' } }, { domain, pricer }, /log, which is undefined at 0/],
  [{ warps: { a: 'sqr' } }, { domain, pricer }, /Did you mean "sqrt"/],
  [
    { nodes: 3 },
    { domain, inputs: heldOutDesign(domain, { count: 5 }), values: Array(9).fill(1) },
    /is not a node/,
  ],
  [{ nodes: 2 }, { domain: { a: [0, 1] }, inputs: { a: [1, 1] }, values: [1, 2] }, /inputs\[1\] repeats a 1/],
])('bad training input is named %#', async (options, data, message) => {
  const error = await (async () => chebyshev(options).fit(data))().catch((thrown) => thrown);
  expect(error).toMatchObject({ name: 'InputError', message: expect.stringMatching(message) });
});
