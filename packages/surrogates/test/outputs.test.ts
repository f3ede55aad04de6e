import { column, defineKernel, run } from '@kolmo/kernel';
import { auto, chebyshev, designPoints, fitOutputs, gaussianProcess, leastSquares } from '@kolmo/surrogates';
import { loadMultiPredictor, loadMultiSurrogate, loadSurrogate } from '@kolmo/surrogates';
import { expect, test } from 'vitest';

const domain = { level: [0.1, 0.4], skew: [-1, 0] };
const strikes = Array.from({ length: 20 }, (_, j) => j / 20 - 0.5);
// Three shapes span every smile.
const smile = ({ level, skew }) => strikes.map((k) => level + level * skew * k + Math.exp(skew) * k * k);
const point = { level: 0.25, skew: -0.3 };
const close = (values, digits) => values.map((value) => expect.closeTo(value, digits));

test('principal components find the rank, and values, slopes, files and graphs agree', async () => {
  const fit = await fitOutputs(chebyshev(), { domain, pricer: smile }, { componentTolerance: 1e-9 });
  expect(fit.parts).toHaveLength(3);
  expect(fit.validation.maxError).toBeLessThan(1e-9);
  expect([...fit.values(point)]).toEqual(close(smile(point), 9));
  expect(Object.values(fit.gradient(point)).map(({ level }) => level)).toEqual(
    close(
      strikes.map((k) => 1 + point.skew * k),
      7,
    ),
  );
  for (const copy of [await loadMultiSurrogate(fit.toBytes()), loadMultiPredictor(fit.toBytes())]) {
    const { values, failures } = copy.predictBatch([point, { ...point, skew: 1 }]);
    expect(Object.values(values).map(([first]) => first)).toEqual([...fit.values(point)]);
    expect([failures.length, values[7][1]]).toEqual([1, NaN]);
  }
  const graph = fit.toGraph();
  const kernel = defineKernel({ outputs: { wing: graph.predict({ ...point, level: column('level') })[19] } });
  const { outputs } = await run(kernel, {
    rows: 1,
    columns: { level: [0.25] },
    parameters: graph.parameters,
  });
  expect(outputs.wing[0]).toBeCloseTo(smile(point)[19], 9);
  await expect(loadSurrogate(fit.toBytes())).rejects.toThrow(/several outputs.*loadMultiSurrogate/);
  await expect(loadMultiSurrogate(fit.parts[0].toBytes())).rejects.toThrow(/one output/);
});

test('validation counts what compression loses', async () => {
  const fit = await fitOutputs(chebyshev(), { domain, pricer: smile }, { components: 1 });
  const { worst } = fit.validation.byOutput[fit.validation.worstOutput];
  expect(fit.validation.maxError).toBeGreaterThan(0.02);
  expect(worst.label).toBe(smile(worst.point)[fit.validation.worstOutput]);
});

test('outputs share the calls to a pricer', { timeout: 60_000 }, async () => {
  let calls = 0;
  const pricer = ({ level, skew }) => (calls++, { price: level * Math.exp(skew), tilt: 1000 * skew ** 2 });
  const fit = await fitOutputs(
    gaussianProcess(),
    { domain, pricer, design: { count: 40 } },
    { heldOutCount: 20 },
  );
  expect(calls).toBe(40 + 20 + 4);
  expect(fit.predict(point)).toEqual({ price: expect.closeTo(0.1852, 3), tilt: expect.closeTo(90, 0) });
  expect(fit.uncertainty(point).tilt).toBeGreaterThan(10 * fit.uncertainty(point).price);
});

test('a table is split once, and a bad label names its output', async () => {
  const inputs = await designPoints(domain, { count: 50 });
  const outputs = {
    sum: inputs.level.map((x, row) => x + inputs.skew[row]),
    square: inputs.skew.map((x) => x * x),
  };
  const fit = await fitOutputs(auto({ learners: ['least-squares'] }), { inputs, outputs });
  expect(fit.validation).toMatchObject({ points: 10, maxError: expect.closeTo(0, 9) });
  outputs.square[3] = NaN;
  await expect(fitOutputs(leastSquares(), { inputs, outputs })).rejects.toThrow(
    /Output "square": values\[3\]/,
  );
});
