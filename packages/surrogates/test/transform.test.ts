import { column, defineKernel, derivative, run } from '@kolmo/kernel';
import { decodeModel, encodeModel } from '@kolmo/io/model-file';
import {
  designPoints,
  gradientBoosting,
  leastSquares,
  loadPredictor,
  loadSurrogate,
  spline,
  withInputs,
} from '@kolmo/surrogates';
import { expect, test, vi } from 'vitest';

vi.setConfig({ testTimeout: 30_000 });

test('a price that depends on moneyness and total variance is learned from those two, with Greeks', async () => {
  const domain = { spot: [80, 120], strike: [80, 120], vol: [0.1, 0.5], time: [0.5, 2] };
  const pricer = ({ spot, strike, vol, time }) => strike * Math.log(strike / spot) * vol ** 2 * time;
  const formulas = { k: 'logMoneyness(strike, spot)', w: 'totalVariance(vol, time)' };
  const learner = withInputs(spline({ segments: 2 }), formulas, { scale: 'strike' });
  const fit = await loadSurrogate((await learner.fit({ domain, pricer })).toBytes());
  const point = { spot: 100, strike: 110, vol: 0.2, time: 1.5 };
  expect(fit.validation.maxError).toBeLessThan(1e-6);
  expect(fit.gradient(point).strike).toBeCloseTo(0.06 * (1 + Math.log(1.1)), 8);
  expect(fit.hessian(point).spot.spot).toBeCloseTo((110 * 0.06) / 100 ** 2, 9);
  expect(fit.hessian(point).spot.vol).toBeCloseTo(-1.1 * 0.6, 7);
});

test.each([
  'x ^ y - (x - 3) ^ 5 + abs(-x / y)',
  'exp(x * y) + expm1(y) + log(x) * log1p(y) + sqrt(x + y)',
  'sin(x) * cos(x * y) + tanh(x - y)',
  'max(x, y) * min(x * x, y) + (x > 1 && !(y >= 3) || x == y ? x * y : y) + floor(x) * y + (x < 2)',
  'standardMoneyness(x, 1, y, x)',
])("the derivatives of %s are the kernel's", async (text) => {
  const { inputs, values } = { inputs: { x: [1, 1.5, 2], y: [2, 1.2, 1] }, values: [1, 5, 2] };
  const fit = await leastSquares({ basis: [text] }).fit({ inputs, values });
  const [x, y] = [column('x'), column('y')];
  const graph = fit.toGraph();
  const value = graph.predict({ x, y });
  const dx = derivative(value, x);
  const outputs = {
    value,
    dx,
    xx: derivative(dx, x),
    xy: derivative(dx, y),
    yy: derivative(derivative(value, y), y),
  };
  const point = { x: 1.3, y: 1.8 };
  const call = { rows: 1, columns: point, parameters: graph.parameters };
  const compiled = (await run(defineKernel({ outputs }), call, { device: 'js' })).outputs;
  const { x: row, y: last } = fit.hessian(point);
  expect([fit.predict(point), fit.gradient(point).x, row.x, row.y, last.y]).toEqual(
    Object.keys(outputs).map((name) => expect.closeTo(compiled[name][0], 9)),
  );
});

test('a formula that is undefined, unknown or unsafe is refused', async () => {
  const table = { inputs: { x: [2, 3, 4], y: [1, 1, 3] }, values: [1, 2, 4] };
  const fitOn = (text) => leastSquares({ basis: [text] }).fit(table);
  await expect(fitOn('log(x - 2)')).rejects.toThrow(/is -Infinity at x 2, y 1/);
  await expect(fitOn('erf(x)')).rejects.toThrow(/needs erf/);
  const fit = await fitOn('log(x - y)');
  expect(() => fit.predict({ x: 2, y: 3 })).toThrow(/no finite value at x 2, y 3/);
  expect(fit.predictBatch([[2, 2]]).failures[0].cause).toBe('undefined-value');
  const model = decodeModel(fit.toBytes());
  model.scaling.steps[2] = ['constructor', 0];
  expect(() => loadPredictor(encodeModel(model))).toThrow(/is corrupt/);
});

test('a basis may list the constant, in any place', async () => {
  const fit = await leastSquares({ basis: ['x', 'x ^ 2', '1'] }).fit({
    domain: { x: [0, 2] },
    pricer: ({ x }) => 3 + x * x,
  });
  expect(fit.predict([1.5])).toBeCloseTo(5.25, 10);
});

test('a fit on a table refuses points at which a formula leaves the range of its rows', async () => {
  // A band along the diagonal: x - y stays within 1 of 0, though the domain allows 10.
  const inputs = Array.from({ length: 200 }, (_, k) => ({ x: k / 20, y: k / 20 + Math.sin(k) }));
  const pricer = ({ x, y }) => Math.tanh(x - y);
  const table = { inputs, values: inputs.map(pricer) };
  const fitWith = (settings, data = table) => withInputs(leastSquares(), ['x - y'], settings).fit(data);
  const fit = await loadSurrogate((await fitWith()).toBytes());
  const near = { x: 5, y: 4.5 };
  const far = { x: 9, y: 1 };
  expect(fit.predictBatch(inputs).failures).toEqual([]);
  expect(fit.predict(near)).toBeCloseTo(Math.tanh(0.5), 4);
  expect(fit.contains(far)).toBe(false);
  expect(() => fit.predict(far)).toThrow(/x - y is 8 here, outside the range/);
  expect(() => fit.gradient(far)).toThrow(/outside the range/);
  expect(await fit.withFallback(pricer).predict(far)).toBe(Math.tanh(8));
  expect((await fit.withFallback(pricer).predictBatch([near, far])).fallbackRows).toEqual([1]);

  const graph = fit.toGraph();
  const kernel = defineKernel({ outputs: { value: graph.predict({ x: column('x'), y: column('y') }) } });
  const call = { rows: 2, columns: { x: [5, 9], y: [4.5, 1] }, parameters: graph.parameters };
  const { outputs } = await run(kernel, call, { device: 'js' });
  expect([...outputs.value]).toEqual([expect.closeTo(Math.tanh(0.5), 4), NaN]);

  expect((await fitWith({ extrapolate: true })).contains(far)).toBe(true);
  const measured = await fitWith({}, { ...table, heldOut: { pricer } });
  expect(measured.validation.maxError).toBeGreaterThanOrEqual(Math.abs(measured.predict(far) - Math.tanh(8)));
});

test('trees behind formulas price a batch as they do single points', async () => {
  const domain = { spot: [80, 120], time: [0.25, 2] };
  const learner = withInputs(gradientBoosting({ trees: 9 }), ['log(spot)', 'sqrt(time)'], { scale: 'spot' });
  const fit = await learner.fit({ domain, pricer: ({ spot, time }) => spot * time });
  const points = await designPoints(domain, { count: 300, seed: 4 });
  const singly = points.spot.map((spot, row) => fit.predict([spot, points.time[row]]));
  expect(fit.predictBatch(points).values).toEqual(singly);
});
