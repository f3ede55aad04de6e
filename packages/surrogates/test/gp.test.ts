import { column, defineKernel, derivative, run } from '@kolmo/kernel';
import {
  designPoints,
  gaussianProcess,
  loadPredictor,
  loadSurrogate,
  updateGaussianProcess,
} from '@kolmo/surrogates';
import { learnerConformance } from '@kolmo/surrogates/conformance';
import { describe, expect, test } from 'vitest';

const domain = { a: [0, 1], b: [0, 1] };
const all = { heldOutShare: 0 };
const wave = ({ a, b }) => Math.sin(5 * a) + Math.cos(3 * b) * a;
/** Rows `first` to `last` of a lattice, with a ripple that stands for noise. */
function lattice(first, last, label = (point, n) => wave(point) + 0.05 * Math.sin(n * n)) {
  const counts = Array.from({ length: last - first + 1 }, (_, i) => first + i);
  const inputs = counts.map((n) => ({ a: (n * 0.6180339887) % 1, b: (n * 0.4142135624) % 1 }));
  return { domain, inputs, values: inputs.map((point, i) => label(point, counts[i])) };
}
const fixed = (type, a, b, variance = 1) => ({ type, lengthScales: { a, b }, variance });
const near = (found, wanted, share) => expect(Math.abs(found / wanted - 1)).toBeLessThan(share);
const POINT = { a: 0.3, b: 0.8 };

describe('gaussianProcess', { timeout: 120_000 }, () => {
  for (const { name, run: check } of learnerConformance(gaussianProcess(), { tolerance: 1e-3 }))
    test(name, check);

  // Log likelihood, mean, standard deviation and noise from scikit-learn's GaussianProcessRegressor,
  // with normalize_y and a WhiteKernel.
  const product = ['squared-exponential', { type: 'matern32', lengthScales: { a: 0.7, b: 0.9 } }];
  test.each([
    ['squared-exponential', [22.6138404, 0.763415, 0.0190646, 0.0407336]],
    ['matern32', [13.8867195, 0.7455123, 0.0368805, 0.029771]],
    ['matern52', [18.0353015, 0.7634726, 0.0267906, 0.0389382]],
    [{ sum: [{ product }, fixed('matern52', 0.3, 2, 0.1)] }, [14.9171975, 0.728049, 0.039011, 0.0271045]],
  ])("finds scikit-learn's maximum for %j", async (covariance, [likelihood, mean, deviation, noise]) => {
    const fit = await gaussianProcess({ covariance, trend: 'none' }).fit(lattice(1, 40), all);
    expect(fit.diagnostics.chosen.logLikelihood).toBeCloseTo(likelihood, 3);
    expect(fit.predict(POINT)).toBeCloseTo(mean, 3);
    near(loadPredictor(fit.toBytes()).uncertainty(POINT), deviation, 5e-3);
    near(fit.diagnostics.chosen.noise, noise, 5e-3);
  });

  test.each([[[0, 0]], [[0]], [[7]]])('gives the constant of %j, with a finite variance', async (values) => {
    const inputs = { a: [0.2, 0.7].slice(0, values.length) };
    const fit = await gaussianProcess().fit({ domain: { a: [0, 1] }, inputs, values }, all);
    expect(fit.predict([0.5])).toBeCloseTo(values[0], 12);
    expect(fit.uncertainty([0.5])).toBeLessThan(1);
  });

  test('one point says nothing of the slope there, which keeps its prior variance', async () => {
    const learner = gaussianProcess({ covariance: fixed('matern52', 0.5, 2, 3), noise: 0, trend: 'none' });
    const fit = await learner.fit({ domain, inputs: [POINT], values: [4] }, all);
    expect(Math.abs(fit.gradient(POINT).a)).toBe(0);
    near(fit.gradientUncertainty(POINT).a ** 2, ((5 / 3) * 3) / 0.5 ** 2, 1e-12);
    // The value has covariance -5/3 variance / length² with the second derivative, whose own is 25 variance / length⁴.
    near(fit.hessianUncertainty(POINT).a.a ** 2, ((25 - 25 / 9) * 3) / 0.5 ** 4, 1e-9);
    near(fit.hessianUncertainty(POINT).a.b ** 2, ((25 / 3) * 3) / (0.5 * 2) ** 2, 1e-9);
  });

  test('Greeks at a training point agree with the formula, and a rough covariance has no band for gamma', async () => {
    const covariance = {
      sum: [
        { product: [fixed('matern52', 1, 2), fixed('matern32', 3, 1)] },
        fixed('squared-exponential', 1, 1),
      ],
    };
    const table = lattice(1, 30);
    const fit = await gaussianProcess({ covariance, trend: 'quadratic', noise: 0.01 }).fit(table, all);
    const [graph, a, b] = [fit.toGraph(), column('a'), column('b')];
    const slope = derivative(graph.predict({ a, b }), a);
    const kernel = defineKernel({ outputs: { slope, aa: derivative(slope, a), ab: derivative(slope, b) } });
    for (const point of [table.inputs[3], POINT]) {
      const { outputs } = await run(kernel, { rows: 1, parameters: graph.parameters, columns: point });
      near(fit.gradient(point).a, outputs.slope[0], 1e-8);
      near(fit.hessian(point).a.a, outputs.aa[0], 1e-8);
      near(fit.hessian(point).a.b, outputs.ab[0], 1e-8);
    }
    expect(() => fit.hessianUncertainty(POINT)).toThrow(/no uncertainty in its Hessian/);
  });

  test("a linear trend under a vanishing covariance is least squares, with its slope's standard error", async () => {
    const covariance = { type: 'matern52', variance: 1e-14, lengthScales: { a: 1 } };
    const table = { domain: { a: [0, 4] }, inputs: { a: [0, 1, 2] }, values: [1, 2, 5] };
    for (const centres of [3, 2]) {
      const fit = await gaussianProcess({ covariance, trend: 'linear', noise: 0.5, centres }).fit(table, all);
      near(fit.predict([4]), 8 / 3 + 2 * 3, 1e-9);
      near(fit.gradientUncertainty([3]).a, 0.5 / Math.SQRT2, 1e-9);
    }
  });

  test('weighs labels by their standard errors, or by the scatter of replicates', async () => {
    const learner = gaussianProcess({
      covariance: { type: 'matern52', variance: 1e6, lengthScales: { a: 0.01 } },
      noise: 0,
    });
    const given = await learner.fit({ inputs: { a: [0, 1] }, values: [1, 2], standardErrors: [0.1, 3] }, all);
    const a = Array.from({ length: 40 }, (_, row) => row % 2);
    const values = a.map((site, row) => (row % 4 < 2 ? 1 : -1) * (site ? 3 : 0.1));
    const repeated = await learner.fit({ inputs: { a }, values }, all);
    [0.1, 3].forEach((spread, site) => {
      near(given.uncertainty([site]), spread, 1e-4);
      near(repeated.uncertainty([site]), spread / Math.sqrt(19), 1e-4);
    });
  });

  test('reports the jitter that exact labels need, and none for noisy ones', async () => {
    const fitWith = (noise) =>
      gaussianProcess({ covariance: fixed('squared-exponential', 1, 1), noise }).fit(
        lattice(1, 80, wave),
        all,
      );
    expect((await fitWith(0)).diagnostics.chosen.jitter).toBeGreaterThan(0);
    expect((await fitWith(0.01)).diagnostics.chosen.jitter).toBe(0);
  });

  test('an update of a reloaded fit equals a fit to all the rows', async () => {
    const learner = gaussianProcess({
      covariance: fixed('matern52', 0.4, 0.6),
      trend: 'linear',
      noise: 0.05,
    });
    const saved = await loadSurrogate((await learner.fit(lattice(1, 150), all)).toBytes());
    const [updated, whole] = [
      await updateGaussianProcess(saved, lattice(151, 170)),
      await learner.fit(lattice(1, 170), all),
    ];
    near(updated.predict(POINT), whole.predict(POINT), 1e-9);
    near(updated.uncertainty(POINT), whole.uncertainty(POINT), 1e-8);
    expect(updated.diagnostics.samples).toBe(170);
  });

  test('a sparse fit, and its update, agree with the exact fit where the centres suffice', async () => {
    const settings = { covariance: fixed('squared-exponential', 0.4, 0.6), noise: 0.05 };
    const exact = await gaussianProcess(settings).fit(lattice(1, 300), all);
    const sparse = gaussianProcess({ ...settings, centres: 60 });
    const updated = await updateGaussianProcess(await sparse.fit(lattice(1, 200), all), lattice(201, 300));
    for (const fit of [await sparse.fit(lattice(1, 300), all), updated]) {
      expect(fit.diagnostics.chosen.centres).toBe(60);
      near(fit.predict(POINT), exact.predict(POINT), 1e-4);
      near(fit.uncertainty(POINT), exact.uncertainty(POINT), 1e-3);
      near(fit.gradientUncertainty(POINT).a, exact.gradientUncertainty(POINT).a, 1e-3);
    }
  });

  test('keeps a shape that the free fit breaks, also after an update', async () => {
    const label = ({ a, b }, n) => a ** 2 - b + 0.02 * Math.sin(n * n);
    const settings = { covariance: fixed('matern52', 1, 4), noise: 0.015 };
    const constraints = { increasing: ['a'], convex: ['a'], decreasing: ['b'] };
    const { a, b } = await designPoints(domain, { count: 500, seed: 9 });
    const keeps = (fit) =>
      a.every((x, i) => fit.gradient([x, b[i]]).a >= 0 && fit.hessian([x, b[i]]).a.a >= 0);
    const shaped = await gaussianProcess({ ...settings, constraints }).fit(lattice(1, 50, label), all);
    expect(keeps(await gaussianProcess(settings).fit(lattice(1, 50, label), all))).toBe(false);
    expect(keeps(shaped)).toBe(true);
    expect(keeps(await updateGaussianProcess(shaped, lattice(51, 60, label)))).toBe(true);
    expect(shaped.predict({ a: 0.9, b: 0.5 })).toBeCloseTo(0.81 - 0.5, 1);
  });

  test('leaves a fit that keeps its constraints alone', async () => {
    const flat = await gaussianProcess({ constraints: { increasing: ['a'] } }).fit(
      lattice(1, 9, () => 2),
      all,
    );
    expect(flat.predict(POINT)).toBe(2);
  });

  test.each([
    [{ covariance: 'matern' }, /must be one of/],
    [{ covariance: { sum: [] } }, /not empty/],
    [{ covariance: { type: 'matern52', inputs: ['c'] } }, /one of a, b/],
    [{ noise: -1 }, /noise must be/],
    [{ trend: 'quadratic' }, /more distinct points/],
    [{ constraints: { slopes: { a: [1, 0] } } }, /min below max/],
    [{ constraints: { increasing: ['a'], decreasing: ['a'] } }, /agree with each other/],
  ])('refuses %j', async (settings, message) => {
    await expect(async () => gaussianProcess(settings).fit(lattice(1, 5), all)).rejects.toThrow(message);
  });
});
