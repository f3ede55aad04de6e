import { readFileSync } from 'node:fs';
import { priceJob } from '@kolmo/jobs';
import { predictJob } from '@kolmo/jobs/predict';
import { trainingReport } from '@kolmo/jobs/report';
import { describeTraining, trainJob } from '@kolmo/jobs/train';
import { loadMultiPredictor } from '@kolmo/surrogates';
import { expect, test, vi } from 'vitest';

vi.setConfig({ testTimeout: 120_000 });

const call = {
  market: { spot: 100, rate: 0.02 },
  model: { type: 'black-scholes', volatility: 0.2 },
  product: { type: 'european', right: 'call', strike: 100, expiry: 1 },
};
const train = (job, settings = {}) =>
  trainJob({ name: 'job.json', contents: JSON.stringify(job, undefined, 1) }, settings, { threads: 1 });
const quick = { learners: ['chebyshev', 'ridge'] };

test('a job is learned to its target, with the Greeks of the pricer', async () => {
  const domain = { spot: [80, 120], 'model.volatility': [0.15, 0.3] };
  const result = await train({ ...call, domain, learner: { ...quick, targetError: 1e-6 } });
  expect(result).toMatchObject({
    learner: 'chebyshev',
    search: { met: true },
    runtime: { precision: 'float64' },
  });
  const { price, greeks } = await priceJob(call);
  expect(result.surrogate.predict([100, 0.2])).toBeCloseTo(price, 6);
  expect(result.surrogate.gradient([100, 0.2])['model.volatility']).toBeCloseTo(greeks.vega, 3);
  expect(JSON.stringify(describeTraining(result))).not.toMatch(/undefined|NaN/);
  expect(await trainingReport(result, 'job.json')).toMatch(/The learners that were tried/);
});

test('a row that changes a number which the job held fixed is not priced', async () => {
  const domain = { spot: [80, 120], 'model.volatility': [0.15, 0.3] };
  const { surrogate } = await train({ ...call, domain, learner: 'chebyshev' });
  const { rate } = call.market;
  const contents = [
    'spot,model.volatility,Expiry,rate (%),dividend yield',
    ...[`1,${100 * rate},0`, `2,${100 * rate},0`, '1,9,0', `1,${100 * rate},0.03`].map(
      (rest) => `100,0.2,${rest}`,
    ),
  ].join('\n');
  const { values, failures } = await predictJob(surrogate, { name: 'rows.csv', contents });
  expect([...values]).toEqual([surrogate.predict([100, 0.2]), NaN, NaN, NaN]);
  expect(failures.map(({ reason }) => /expiry|rate|dividendYield/.exec(reason)[0])).toEqual([
    'expiry',
    'rate',
    'dividendYield',
  ]);
});

test('simulated labels have their own seeds, so the fit beats any one of them', async () => {
  const method = { type: 'monte-carlo', paths: 1000, steps: 1 };
  const job = { ...call, method, learner: { type: 'least-squares', degree: 4 }, design: { count: 300 } };
  const { surrogate, validation, notes } = await train(job);
  expect(notes[0]).toMatch(/no "domain"/);
  expect(validation.rmse / validation.labelNoise.rms).toBeCloseTo(1, 0.5);
  const { price } = await priceJob(call);
  expect(Math.abs(surrogate.predict([100]) - price)).toBeLessThan(validation.labelNoise.rms / 2);
});

test('an interpolant gets one seed for all its nodes, and is measured on others', async () => {
  const method = { type: 'monte-carlo', paths: 1000, steps: 1 };
  const { surrogate, validation } = await train({ ...call, method, learner: 'chebyshev' });
  const { greeks } = await priceJob(call);
  expect(surrogate.gradient([100]).spot).toBeCloseTo(greeks.delta, 1);
  expect(validation.rmse).toBeGreaterThan(0.8 * validation.labelNoise.rms);
});

test.each([
  [{ domain: { spot: [120, 80] } }, /job.json, line \d+.*lowest, highest/s],
  [{ domain: { volatilty: [0.1, 0.2] } }, /volatilty.*volatility/s],
  [{ domain: { right: [0, 1] } }, /must name one number/],
  [{ domain: { spot: [90, 110], 'market.spot': [90, 110] } }, /name the same number/],
  [{ domain: { volatility: [-0.1, 0.5] } }, /cannot be priced at volatility -0/],
])('%o is refused', async (change, message) => {
  await expect(train({ ...call, ...change })).rejects.toThrow(message);
});

test('the example job meets its target', async () => {
  const job = JSON.parse(
    readFileSync(new URL('../../../examples/surrogates/heston-call.json', import.meta.url)),
  );
  const { search } = await train(job, { settings: { ...quick, targetError: 0.01 } });
  expect(search.met).toBe(true);
});

test('several targets of a table make one model', async () => {
  const rows = Array.from({ length: 40 }, (_, x) => `${x},${2 * x},${x * x},0.1`);
  const table = { name: 'grid.csv', contents: ['x,near,far,far_se', ...rows].join('\n') };
  const result = await trainJob(table, { target: 'near, far', settings: { learners: ['least-squares'] } });
  expect(result).toMatchObject({ inputs: ['x'], outputs: ['near', 'far'], learner: 'least-squares' });
  expect(Object.values(result.validation.byOutput).map(({ labelNoise }) => labelNoise?.max)).toEqual([
    undefined,
    0.1,
  ]);
  expect(await trainingReport(result, 'grid.csv')).not.toMatch(/undefined|NaN/);
  const model = loadMultiPredictor(result.surrogate.toBytes());
  const { outputs } = await predictJob(model, { name: 'new.csv', contents: 'x\n2.5\n99' });
  expect([...outputs.near, ...outputs.far]).toEqual([
    expect.closeTo(5, 8),
    NaN,
    expect.closeTo(6.25, 8),
    NaN,
  ]);
});

test('a network gets pathwise derivatives, which sharpen its delta', async () => {
  const method = { type: 'monte-carlo', paths: 200, steps: 1 };
  const job = {
    ...call,
    method,
    domain: { spot: [70, 130], volatility: [0.15, 0.3] },
    design: { count: 60 },
  };
  const network = { type: 'network', hidden: [4], iterations: 40 };
  const spots = [80, 90, 100, 110, 120];
  const exact = await Promise.all(
    spots.map((spot) => priceJob({ ...call, market: { ...call.market, spot } })),
  );
  const missOf = ({ surrogate }) =>
    Math.hypot(...spots.map((spot, i) => surrogate.gradient([spot, 0.2]).spot - exact[i].greeks.delta));
  const taught = await train({ ...job, learner: network });
  expect(taught.notes.join(' ')).toMatch(/derivatives by spot and volatility/);
  expect(missOf(taught)).toBeLessThan(
    missOf(await train({ ...job, learner: { ...network, gradientWeight: 0 } })),
  );
});
