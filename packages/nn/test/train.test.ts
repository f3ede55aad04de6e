import {
  add,
  column,
  drawNormalPair,
  drawUniform,
  exp,
  loop,
  max,
  mul,
  randomStream,
  run,
  square,
  sub,
} from '@kolmo/kernel';
import * as nn from '@kolmo/nn';
import { expect, test } from 'vitest';

const SLOW = 60_000;
const rows = 200;
const xs = Float64Array.from({ length: rows }, (_, k) => (2 * k) / (rows - 1) - 1);
const table = { rows, columns: { x: xs, y: xs.map((x) => Math.sin(2 * x)) } };
const regression = (f) =>
  nn.defineObjective({ parts: { f }, loss: (parts) => square(sub(parts.f(column('x')), column('y'))) });
const curve = regression(nn.mlp({ inputs: 1, hidden: [8] }));

test(
  'Adam fits a curve and L-BFGS sharpens it',
  async () => {
    const fit = await nn.train(curve, { ...table, batch: 64, steps: 1000, rate: nn.cosine(0.05) });
    expect(fit.loss).toBeLessThan(1e-3);
    const sharp = await nn.trainLbfgs(curve, { ...table, start: fit.weights });
    expect(sharp.loss).toBeLessThan(1e-6);
    expect(nn.predict(sharp, 'f', [0.3])[0]).toBeCloseTo(Math.sin(0.6), 2);
  },
  SLOW,
);

test(
  'hedging on fresh paths finds the Black-Scholes price',
  async () => {
    const [count, volatility] = [4, 0.2];
    const objective = nn.defineObjective({
      parts: { price: nn.variable(), delta: nn.mlp({ inputs: 1, hidden: [4], copies: count }) },
      loss({ price, delta }) {
        const end = loop({
          count,
          state: { stream: randomStream(), spot: 1, wealth: price },
          step({ stream, spot, wealth }, k) {
            const [[z], next] = drawNormalPair(stream);
            const moved = mul(
              spot,
              exp(sub(mul(volatility / Math.sqrt(count), z), volatility ** 2 / count / 2)),
            );
            const held = delta(mul(5, sub(spot, 1)), k);
            return { stream: next, spot: moved, wealth: add(wealth, mul(held, sub(moved, spot))) };
          },
        });
        return square(sub(end.wealth, max(sub(end.spot, 1), 0)));
      },
    });
    const fit = await nn.train(objective, { batch: 128, steps: 600, rate: nn.cosine(0.03) });
    const standardError = Math.sqrt(fit.loss / (128 * 50));
    expect(Math.abs(nn.tensorsOf(fit)['price.value'][0] - 0.0796557)).toBeLessThan(4 * standardError);
    // Unhedged, the payoff's variance is 0.0173.
    expect(fit.loss).toBeLessThan(0.0015);
  },
  SLOW,
);

test(
  'Gauss-Newton steps solve a linear problem exactly, and ridge with a penalty',
  async () => {
    const line = nn.defineResiduals({
      parts: { slope: nn.variable() },
      residual: ({ slope }) => sub(mul(slope, column('x')), column('y')),
    });
    const product = (a, b) => a.reduce((total, value, k) => total + value * b[k], 0);
    for (const penalty of [0, 30]) {
      const { weights } = await nn.trainGaussNewton(line, { ...table, penalty });
      expect(weights[0]).toBeCloseTo(product(xs, table.columns.y) / (product(xs, xs) + penalty), 7);
    }
  },
  SLOW,
);

test("Adam's steps are the textbook's, with decay, clipping, bounds and rates by part", async () => {
  const objective = nn.defineObjective({
    parts: {
      f: nn.network({ inputs: 1, layers: [nn.dense(1, 'identity', { bias: false })], scalar: true }),
      floor: nn.variable({ start: 1, lower: 0.9, rate: 0.5 }),
      frozen: nn.variable({ start: 3, rate: 0 }),
    },
    loss: ({ f, floor, frozen }) => square(add(f(2), floor, frozen)),
  });
  const settings = {
    steps: 6,
    rate: 0.1,
    weightDecay: 0.3,
    clip: 20,
    precision: 'float64',
    start: [1, 1, 3],
  };
  const { weights } = await nn.train(objective, settings);
  const [w, m, v] = [
    [1, 1],
    [0, 0],
    [0, 0],
  ];
  for (let t = 1; t <= 6; t++) {
    const slopes = [2, 1].map((x) => 2 * x * (2 * w[0] + w[1] + 3));
    w[0] *= 1 - 0.1 * 0.3;
    slopes.forEach((slope, i) => {
      const g = slope * Math.min(1, 20 / Math.hypot(...slopes));
      [m[i], v[i]] = [0.9 * m[i] + 0.1 * g, 0.999 * v[i] + 0.001 * g * g];
      w[i] -= ([0.1, 0.05][i] * m[i]) / (1 - 0.9 ** t) / (Math.sqrt(v[i] / (1 - 0.999 ** t)) + 1e-8);
    });
    w[1] = Math.max(w[1], 0.9);
  }
  expect([...weights]).toEqual([expect.closeTo(w[0], 12), 0.9, 3]);
});

test('each pass sees every row once, and each step has draws of its own', async () => {
  const seen = [];
  const engine = (kernel, call, options) => {
    seen.push(...call.columns.x);
    return run(kernel, call, options);
  };
  await nn.train(curve, { ...table, batch: 80, steps: 5, engine });
  for (const pass of [seen.slice(0, rows), seen.slice(rows)])
    expect(Float64Array.from(pass).sort()).toEqual(xs);
  expect(seen.slice(0, rows)).not.toEqual(seen.slice(rows));

  const noise = nn.defineObjective({
    parts: { level: nn.variable() },
    loss: ({ level }) => add(level, drawUniform(randomStream())[0]),
  });
  const draws = async (seed) => (await nn.train(noise, { batch: 1, steps: 20, rate: 0, seed })).losses;
  const held = await nn.measure(noise, new Float64Array(1), { rows: 1 });
  expect(new Set([...(await draws(1)), ...(await draws(2)), held.loss]).size).toBe(41);
});

test(
  'a resumed run ends with the same bits, and refuses other settings',
  async () => {
    const layers = [nn.dense(6), nn.batchNorm(), nn.activate('tanh'), nn.dropout(0.1), nn.dense(1)];
    const objective = regression(nn.network({ inputs: 1, layers, scalar: true }));
    const options = { ...table, batch: 48, steps: 40, validation: table, checkEvery: 3 };
    const saved = [];
    const whole = await nn.train(objective, { ...options, onCheckpoint: (bytes) => void saved.push(bytes) });
    for (const resume of [saved[3], saved.at(-1)])
      expect(await nn.train(objective, { ...options, resume })).toEqual(whole);
    const resumed = (change) => nn.train(objective, { ...options, resume: saved[3], ...change });
    await expect(resumed({ batch: 50 })).rejects.toThrow(/differs in batch: 48 then, 50 now/);
    const columns = { ...table.columns, y: table.columns.y.map((y) => -y) };
    await expect(resumed({ columns })).rejects.toThrow(/differs in columns/);
    await expect(resumed({ parameters: { strike: 1 } })).rejects.toThrow(/differs in parameters/);
    await expect(resumed({ validation: { rows, columns } })).rejects.toThrow(/differs in validation/);
    await expect(resumed({ precision: 'float64' })).rejects.toThrow(/differs in precision/);
    await expect(resumed({ resume: saved[3].slice(0, -8) })).rejects.toThrow(/The checkpoint/);
  },
  SLOW,
);

test('a NaN among the validation rows is refused by its column before any step', async () => {
  const validation = { rows, columns: { x: xs, y: table.columns.y.with(5, NaN) } };
  await expect(nn.train(curve, { ...table, validation })).rejects.toThrow(
    /y must be finite, got NaN in row 5/,
  );
});

test('early stopping returns the best weights on the validation rows', async () => {
  const validation = { rows, columns: { x: xs, y: table.columns.y.map((y) => 0.5 * y) } };
  const start = nn.initialWeights({ f: nn.mlp({ inputs: 1, hidden: [8], outputGain: 0 }) });
  const fit = await nn.train(curve, { ...table, start, rate: 0.01, validation, checkEvery: 2, patience: 4 });
  expect(fit.stoppedEarly).toBe(true);
  expect(fit.losses).toHaveLength(fit.validation.step + 8);
  expect((await nn.measure(curve, fit.weights, validation)).loss).toBe(fit.validation.loss);
});

test(
  'batch normalisation sends back the gradient of the exactly normalised batch',
  async () => {
    const layers = [nn.dense(2, 'tanh'), nn.batchNorm(), nn.activate('tanh'), nn.dense(1), nn.batchNorm()];
    const objective = regression(nn.network({ inputs: 1, layers, scalar: true }));
    const x = xs.map((value) => value + 0.5);
    let sums;
    const engine = async (...call) => {
      const result = await run(...call);
      sums = result.sums;
      return result;
    };
    const columns = { x, y: table.columns.y };
    const fit = await nn.train(objective, { rows, columns, steps: 2, rate: 0, precision: 'float64', engine });
    const { 'f.0.weights': inner, 'f.3.weights': outer } = nn.tensorsOf(fit);
    const average = (values) => values.reduce((a, b) => a + b) / rows;
    const standardised = (h) => {
      const centred = h.map((value) => value - average(h));
      const deviation = Math.sqrt(average(centred.map((value) => value ** 2)) + 1e-6);
      return centred.map((value) => value / deviation);
    };
    const exactLoss = (shift) => {
      const [first, second] = [inner[0] + shift, inner[1]].map((weight) =>
        standardised(x.map((value) => Math.tanh(weight * value))).map(Math.tanh),
      );
      const outputs = standardised(first.map((value, k) => outer[0] * value + outer[1] * second[k]));
      return average(columns.y.map((y, k) => (outputs[k] - y) ** 2));
    };
    expect(fit.loss).toBeCloseTo(exactLoss(0), 9);
    expect(sums['nn.f.0.weights'][0] / rows).toBeCloseTo((exactLoss(1e-5) - exactLoss(-1e-5)) / 2e-5, 7);
  },
  SLOW,
);

test(
  'batch normalisation trains on inputs far from zero',
  async () => {
    const block = [nn.dense(8, 'identity', { bias: false }), nn.batchNorm(), nn.activate('tanh')];
    const layers = [nn.batchNorm(), ...block, ...block, nn.dense(1)];
    const objective = regression(nn.network({ inputs: 1, layers, scalar: true }));
    const shifted = { rows, columns: { ...table.columns, x: xs.map((x) => 100 + 10 * x) } };
    const fit = await nn.train(objective, { ...shifted, steps: 600, batch: 100 });
    // A hundredth of the labels' variance, under the running statistics.
    expect((await nn.measure(objective, fit.weights, shifted)).loss).toBeLessThan(0.01 * 0.6);
  },
  SLOW,
);

test(
  'non-negative weights keep a fit increasing, under Adam and L-BFGS',
  async () => {
    const layers = [
      nn.dense(4, 'tanh', { nonNegative: true }),
      nn.dense(1, 'identity', { nonNegative: true }),
    ];
    const objective = regression(nn.network({ inputs: 1, layers, scalar: true }));
    const wavy = { rows, columns: { x: xs, y: xs.map((x) => Math.sin(3 * x)) } };
    const rough = await nn.train(objective, { ...wavy, steps: 200, rate: 0.05 });
    for (const fit of [
      rough,
      await nn.trainLbfgs(objective, { ...wavy, start: rough.weights, iterations: 30 }),
    ]) {
      const values = nn.predict(fit, 'f', xs);
      expect(values).toEqual(values.toSorted());
      expect(values.at(-1) - values[0]).toBeGreaterThan(1);
    }
  },
  SLOW,
);

test('dropout keeps the mean, has the variance of its mask, and is off outside training', async () => {
  const objective = nn.defineObjective({
    parts: { f: nn.network({ inputs: 1, layers: [nn.dropout(0.2)], scalar: true }), unused: nn.variable() },
    loss({ f }) {
      const total = loop({ count: 2, state: f(1), step: (sum, k) => add(sum, f(1, k)) });
      return square(sub(total, 3));
    },
  });
  // Three independent masks, each of variance 0.25. The square's own deviation is 1.1.
  const { loss, weights } = await nn.train(objective, { batch: 10_000, steps: 1 });
  expect(Math.abs(loss - 0.75)).toBeLessThan((4 * 1.1) / 100);
  expect((await nn.measure(objective, weights, { rows: 10 })).loss).toBe(0);
});

test('members of an ensemble differ, and a saved model predicts the same bits', async () => {
  const [first, second] = await nn.trainEnsemble(curve, { ...table, steps: 5, members: 2 });
  expect(first.weights).not.toEqual(second.weights);
  const loaded = nn.modelFromBytes(nn.modelToBytes(first, { note: 1 }));
  expect(loaded.details).toEqual({ note: 1 });
  expect(nn.predict(loaded, 'f', xs)).toEqual(nn.predict(first, 'f', xs));
});

test('faults are named', async () => {
  const refused = (options) => expect(nn.train(curve, { ...table, ...options })).rejects;
  await refused({ columns: { x: xs.with(7, NaN), y: xs } }).toThrow(/x must be finite, got NaN in row 7/);
  await refused({ epochs: 3 }).toThrow(/no setting "epochs"/);
  await refused({ start: [1] }).toThrow(/25 weights, got 1/);
  await refused({ rate: 1e30 }).toThrow(/at training step \d+. Lower the rate/);
  await refused({ signal: AbortSignal.abort(new Error('enough')) }).toThrow('enough');
  expect(() => regression(nn.mlp({ inputs: 2, hidden: [] }))).toThrow(/f takes 2 inputs, got 1/);
  expect(() => regression(nn.mlp({ inputs: 1, hidden: [], copies: 2 }))).toThrow(/give the step/);
  const parts = { f: nn.network({ inputs: 1, layers: [nn.batchNorm()], scalar: true }) };
  const loss = ({ f }) => loop({ count: 2, state: column('x'), step: (x) => f(x) });
  expect(() => nn.defineObjective({ parts, loss })).toThrow(/use layerNorm/);
  const few = { f: nn.mlp({ inputs: 1, hidden: [], copies: 2 }) };
  const longer = ({ f }) => loop({ count: 3, state: column('x'), step: (x, k) => f(x, k) });
  expect(() => nn.defineObjective({ parts: few, loss: longer })).toThrow(/its loop takes 3 steps/);
});
