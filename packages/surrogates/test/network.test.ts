import { decodeModel, encodeModel } from '@kolmo/io/model-file';
import { column, defineKernel, derivative, runSync } from '@kolmo/kernel';
import { seededUniform } from '@kolmo/math/seeded';
import { designPoints, loadPredictor, neuralNetwork } from '@kolmo/surrogates';
import { learnerConformance } from '@kolmo/surrogates/conformance';
import { describe, expect, test, vi } from 'vitest';

vi.setConfig({ testTimeout: 60_000 });

describe.each([
  ['Gauss-Newton', { hidden: [6], iterations: 30, steps: 100 }, 2e-3],
  [
    'an ensemble by Adam',
    { hidden: [8], method: 'adam', members: 2, steps: 300, batch: 64, rate: 0.05 },
    0.05,
  ],
])('%s', (_, settings, tolerance) => {
  for (const { name, run } of learnerConformance(neuralNetwork(settings), { tolerance })) test(name, run);
});

// Bachelier's call, with a logistic distribution in place of the normal one.
const domain = { spot: [70, 130], width: [5, 15] };
const price = ({ spot, width }) => width * Math.log1p(Math.exp((spot - 100) / width));
const delta = ({ spot, width }) => 1 / (1 + Math.exp((100 - spot) / width));
const small = { hidden: [6, 6], iterations: 40, steps: 200 };
const exact = { domain, heldOut: { pricer: price } };
const errorOf = async (settings, data) =>
  (await neuralNetwork(settings).fit({ ...exact, ...data })).validation.rmse;

test('the defaults give prices and Greeks with no tuning', async () => {
  const fit = await neuralNetwork().fit({ domain, pricer: price, design: { count: 400 } });
  expect(fit.diagnostics.converged).toBe(true);
  expect(fit.validation.maxError).toBeLessThan(3e-3);
  const point = { spot: 104, width: 9 };
  expect(fit.gradient(point).spot).toBeCloseTo(delta(point), 3);
  expect(fit.hessian(point).spot.spot).toBeCloseTo((delta(point) * (1 - delta(point))) / 9, 3);
});

test.each(['tanh', 'silu', 'softplus', 'elu', 'relu'])(
  '%s agrees with the derivatives of its graph',
  async (activation) => {
    const learner = neuralNetwork({ hidden: [5, 3], activation, method: 'adam', steps: 5, rate: 0.3 });
    const fit = await learner.fit({ domain, pricer: price, design: { count: 20 } }, { device: 'js' });
    const graph = fit.toGraph();
    const [spot, width] = [column('spot'), column('width')];
    const value = graph.predict({ spot, width });
    const slope = derivative(value, spot);
    const kernel = defineKernel({ outputs: { value, slope, cross: derivative(slope, width) } });
    const columns = await designPoints(domain, { count: 8 });
    const { outputs } = runSync(kernel, { rows: 8, columns, parameters: graph.parameters }, { device: 'js' });
    columns.spot.forEach((x, row) => {
      const point = [x, columns.width[row]];
      expect(fit.predict(point)).toBeCloseTo(outputs.value[row], 10);
      expect(fit.gradient(point).spot).toBeCloseTo(outputs.slope[row], 10);
      expect(fit.hessian(point).spot.width).toBeCloseTo(outputs.cross[row], 10);
    });
  },
);

test('noise in many inputs is not learned', async () => {
  const names = Array.from({ length: 8 }, (_, k) => `x${k}`);
  const truth = ({ x0, x1 }) => Math.max(x0 + x1, 0);
  const uniform = seededUniform(3);
  const fit = await neuralNetwork({ hidden: [12] }).fit({
    domain: Object.fromEntries(names.map((name) => [name, [-1, 1]])),
    pricer: (point) => 2 * uniform() * truth(point),
    design: { count: 1000 },
    heldOut: { pricer: truth },
  });
  // The labels' noise is 0.4, and the best plane misses by 0.29.
  expect(fit.validation.rmse).toBeLessThan(0.2);
});

describe.each(['gauss-newton', 'adam'])('%s', (method) => {
  const settings = method === 'adam' ? { hidden: [6, 6], method, steps: 600, batch: 64, rate: 0.05 } : small;

  test('exact derivatives improve a fit on noisy values', async () => {
    const noisy = () => {
      const uniform = seededUniform(1);
      return (point) => {
        const [value, slope] = [price(point), delta(point)];
        const gradient = { spot: slope, width: (value - slope * (point.spot - 100)) / point.width };
        return { value: value + 8 * (uniform() - 0.5), gradient };
      };
    };
    const design = { count: 128 };
    const without = await errorOf({ ...settings, gradientWeight: 0 }, { pricer: noisy(), design });
    expect(await errorOf(settings, { pricer: noisy(), design })).toBeLessThan(0.6 * without);
  });

  test('rows with large standard errors count for little', async () => {
    const inputs = await designPoints(domain, { count: 300 });
    const uniform = seededUniform(2);
    const standardErrors = inputs.spot.map(() => (uniform() < 0.2 ? 5 : 0.05));
    const values = inputs.spot.map(
      (spot, row) =>
        price({ spot, width: inputs.width[row] }) + standardErrors[row] * Math.sqrt(12) * (uniform() - 0.5),
    );
    const unweighted = await errorOf(settings, { inputs, values });
    expect(await errorOf(settings, { inputs, values, standardErrors })).toBeLessThan(0.5 * unweighted);
  });
});

test('a warm start keeps the function on a new domain, and learns a change in a few steps', async () => {
  const start = await neuralNetwork(small).fit({ domain, pricer: price, design: { count: 256 } });
  const narrow = { domain: { spot: [95, 125], width: [6, 10] }, design: { count: 128 } };
  const still = await neuralNetwork({ start, tolerance: 1e3 }).fit({ ...narrow, pricer: price });
  expect(still.predict([110, 7])).toBeCloseTo(start.predict([110, 7]), 10);

  const moved = { ...narrow, pricer: (point) => price({ ...point, spot: point.spot + 1 }) };
  const [warm, cold] = [{ start }, small].map((settings) =>
    neuralNetwork({ ...settings, iterations: 5 }).fit(moved),
  );
  expect((await warm).validation.rmse).toBeLessThan(0.2 * (await cold).validation.rmse);
  await expect(neuralNetwork({ start }).fit({ domain: { x: [0, 1] }, pricer: () => 1 })).rejects.toThrow(
    /inputs spot and width/,
  );
});

test('an ensemble is less sure where it has no rows', async () => {
  const inputs = await designPoints({ ...domain, spot: [70, 100] }, { count: 60 });
  const values = inputs.spot.map((spot, row) => price({ spot, width: inputs.width[row] }));
  const fit = await neuralNetwork({ ...small, members: 4 }).fit({ domain, inputs, values });
  expect(fit.uncertainty([130, 10])).toBeGreaterThan(20 * fit.uncertainty([85, 10]));
  expect(fit.gradientUncertainty([130, 10]).spot).toBeGreaterThan(5 * fit.gradientUncertainty([85, 10]).spot);
});

test('a missed tolerance is reported, and a file with the wrong shape refused', async () => {
  const fit = await neuralNetwork({ ...small, iterations: 1, tolerance: 1e-9 }).fit({
    domain,
    pricer: price,
  });
  expect(fit.diagnostics.converged).toBe(false);
  const file = decodeModel(fit.toBytes());
  const altered = encodeModel({ ...file, scaling: { ...file.scaling, hidden: [6, 7] } });
  expect(() => loadPredictor(altered)).toThrow(/corrupt: its tensor weights/);
});

test.each([
  [{ layers: [4] }, /no setting "layers"/],
  [{ hidden: 16 }, /list of widths/],
  [{ activation: 'tahn' }, /Did you mean "tanh"/],
  [{ members: 0 }, /members must be a whole number/],
  [{ start: {} }, /start must be a surrogate/],
])('%j is refused', (settings, message) => {
  expect(() => neuralNetwork(settings)).toThrow(message);
});
