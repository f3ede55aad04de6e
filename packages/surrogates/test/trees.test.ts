import { decodeModel, encodeModel } from '@kolmo/io/model-file';
import { column, defineKernel, derivative, gradient, InputError, run } from '@kolmo/kernel';
import { gradientBoosting, loadPredictor, randomForest } from '@kolmo/surrogates';
import { learnerConformance } from '@kolmo/surrogates/conformance';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

const ALL_ROWS = { heldOutShare: 0 };
const SLOW = 60_000;

function generator(seed) {
  let state = seed;
  const next = () => (state = (48_271 * state) % 2_147_483_647) / 2_147_483_647;
  for (let i = 0; i < 3; i++) next();
  return next;
}

/** Uniform inputs x0, x1, ..., on `levels` values each if that is given. */
function tableOf({ rows, width, levels = 0, seed = 1 }, label) {
  const uniform = generator(seed);
  const draw = () => (levels ? Math.floor(levels * uniform()) / levels : uniform());
  const points = Array.from({ length: rows }, () => Array.from({ length: width }, draw));
  const named = (value) => Object.fromEntries(points[0].map((_, i) => [`x${i}`, value(i)]));
  const inputs = named((i) => Float64Array.from(points, (x) => x[i]));
  const values = points.map((x) => label(x, uniform));
  return { points, inputs, values, data: { domain: named(() => [0, 1]), inputs, values } };
}

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const gaps = (surrogate, { inputs, values }) =>
  surrogate.predictBatch(inputs).values.map((value, row) => Math.abs(value - values[row]));
const rmse = (surrogate, table) => Math.sqrt(mean(gaps(surrogate, table).map((gap) => gap * gap)));
const largest = (values) => values.reduce((a, b) => Math.max(a, b));

/** A best-first tree's value on each row, by trying every threshold of every input in every leaf. */
function exhaustiveTree(points, labels, leafCount, minRows) {
  const squares = (rows) => {
    const centre = mean(rows.map((row) => labels[row]));
    return rows.reduce((sum, row) => sum + (labels[row] - centre) ** 2, 0);
  };
  const searched = (rows) => {
    let best = { rows, gain: 0 };
    const before = squares(rows);
    for (let input = 0; input < points[0].length; input++) {
      for (const cut of new Set(rows.map((row) => points[row][input]))) {
        const parts = [true, false].map((side) => rows.filter((row) => points[row][input] <= cut === side));
        if (parts.some((part) => part.length < minRows)) continue;
        const gain = before - squares(parts[0]) - squares(parts[1]);
        if (gain > best.gain) best = { rows, gain, parts };
      }
    }
    return best;
  };
  const leaves = [searched(points.map((_, row) => row))];
  while (leaves.length < leafCount && leaves.sort((a, b) => a.gain - b.gain).at(-1).parts) {
    leaves.push(...leaves.pop().parts.map(searched));
  }
  const fitted = [];
  for (const { rows } of leaves) {
    const centre = mean(rows.map((row) => labels[row]));
    for (const row of rows) fitted[row] = centre;
  }
  return fitted;
}

describe.each([
  ['boosting', gradientBoosting({ trees: 60, learningRate: 0.25 }), 0.08],
  ['forest', randomForest({ trees: 10, leaves: 400 }), 0.15],
])('%s', (_, learner, tolerance) => {
  for (const { name, run: check } of learnerConformance(learner, { tolerance })) test(name, check, SLOW);
});

describe('growth', () => {
  test('one tree is the one that exhaustive search grows', { timeout: SLOW }, async () => {
    const shapes = fc.record({
      rows: fc.integer({ min: 20, max: 500 }),
      width: fc.integer({ min: 1, max: 10 }),
      levels: fc.integer({ min: 2, max: 20 }),
      seed: fc.integer({ min: 1, max: 1e6 }),
      leaves: fc.integer({ min: 2, max: 50 }),
      minLeafRows: fc.integer({ min: 1, max: 10 }),
    });
    const property = fc.asyncProperty(shapes, async ({ leaves, minLeafRows, ...shape }) => {
      const { points, values, inputs, data } = tableOf(shape, (x, noise) => x.at(-1) * x[0] + noise());
      const tree = await randomForest({ trees: 1, rowShare: 1, leaves, minLeafRows }).fit(data, ALL_ROWS);
      const expected = exhaustiveTree(points, values, leaves, minLeafRows);
      expect(largest(gaps(tree, { inputs, values: expected }))).toBeLessThan(1e-8);
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });

  test('boosting fits exhaustive trees to the residuals, round after round', { timeout: SLOW }, async () => {
    const shape = { rows: 9000, width: 2, levels: 6 };
    const { points, values, inputs, data } = tableOf(shape, ([a, b], noise) => Math.sin(9 * a * b) + noise());
    let expected = values.map(() => 0).fill(mean(values));
    for (let round = 0; round < 18; round++) {
      const residuals = values.map((value, row) => value - expected[row]);
      expected = exhaustiveTree(points, residuals, 4, 20).map((step, row) => expected[row] + 0.3 * step);
    }
    const learner = gradientBoosting({ trees: 18, leaves: 4, learningRate: 0.3, patience: false });
    expect(largest(gaps(await learner.fit(data, ALL_ROWS), { inputs, values: expected }))).toBeLessThan(1e-7);
  });

  test.each([
    ['boosting', gradientBoosting({ learningRate: 1 })],
    ['forest', randomForest({ trees: 8 })],
  ])('%s recovers steps, on top of a large level', async (_, learner) => {
    const steps = ([a, b]) => 1e4 + (a > 0.3 ? (b > 0.6 ? 5 : 2) : -1);
    const surrogate = await learner.fit(tableOf({ rows: 3000, width: 3, levels: 8 }, steps).data);
    expect(
      largest(gaps(surrogate, tableOf({ rows: 500, width: 3, levels: 8, seed: 2 }, steps))),
    ).toBeLessThan(1e-8);
    expect(surrogate.diagnostics.converged).toBe(true);
  });

  test('bins follow quantiles, and a common value gets its own', async () => {
    const x = Array.from({ length: 1000 }, (_, row) => (row < 100 || row >= 700 ? Math.exp(row / 50) : 100));
    const learner = randomForest({ trees: 1, rowShare: 1, bins: 10 });
    const surrogate = await learner.fit({ inputs: { x }, values: x.map(Math.log) }, ALL_ROWS);
    expect(surrogate.predict([100])).toBeCloseTo(Math.log(100), 8);
    expect(new Set(surrogate.predictBatch({ x }).values).size).toBe(10);
  });

  test("importance is each input's share of the variance of a sum", async () => {
    const { data } = tableOf({ rows: 4000, width: 3 }, ([a, , c]) => a + 2 * c);
    const { importance } = (await gradientBoosting({ trees: 60 }).fit(data)).diagnostics;
    [0.2, 0, 0.8].forEach((share, i) => expect(Math.abs(importance[`x${i}`] - share)).toBeLessThan(0.03));
  });

  test('a split that sees one input of two takes each half the time', async () => {
    const { data } = tableOf({ rows: 400, width: 2, levels: 2 }, ([a, b]) => 2 * a + 0.2 * b);
    const stumps = await randomForest({ trees: 400, leaves: 2, inputShare: 0.5 }).fit(data);
    const step = stumps.predict([0.5, 0]) - stumps.predict([0, 0]);
    expect(Math.abs(step - 0.5)).toBeLessThan((4 * 0.5) / Math.sqrt(400));
  });

  test('the seed picks the rows and the inputs', async () => {
    const { data } = tableOf({ rows: 300, width: 4 }, (x, noise) => mean(x) + noise());
    for (const sampling of [{ rowShare: 0.5 }, { inputShare: 0.5 }]) {
      const learner = gradientBoosting({ trees: 5, patience: false, ...sampling });
      const at = async (seed) =>
        (await learner.fit(data, { ...ALL_ROWS, seed })).predict([0.4, 0.5, 0.6, 0.7]);
      expect(await at(1)).toBe(await at(1));
      expect(await at(1)).not.toBe(await at(2));
    }
  });
});

describe('error', () => {
  const signal = ([a, b]) => Math.sin(4 * a) + b;
  const noisy = (x, noise) => signal(x) + 2 * noise() - 1;

  test.each([1, 0.5])(
    'early stopping keeps boosting from learning noise, on %s of the rows',
    async (rowShare) => {
      const { data } = tableOf({ rows: 2000, width: 2 }, noisy);
      const truth = tableOf({ rows: 1000, width: 2, seed: 2 }, signal);
      const stopped = await gradientBoosting({ rowShare }).fit(data);
      const unstopped = await gradientBoosting({ rowShare, trees: 300, patience: false }).fit(data);
      expect(stopped.diagnostics).toMatchObject({ converged: true, samples: 1440 });
      expect(unstopped.diagnostics.converged).toBe(false);
      expect(rmse(stopped, truth)).toBeLessThan(0.7 * rmse(unstopped, truth));
    },
    SLOW,
  );

  test('a dated table is stopped on its latest rows', async () => {
    const { data, points } = tableOf({ rows: 1000, width: 1 }, () => 0);
    const values = points.map(([x], row) => (row < 900 ? x : -x));
    const surrogate = await gradientBoosting().fit(
      { ...data, values, dates: values.map((_, row) => row) },
      ALL_ROWS,
    );
    expect(surrogate.diagnostics.chosen.trees).toBe(1);
  });

  test('out-of-bag error is the error on fresh rows', { timeout: SLOW }, async () => {
    const forest = await randomForest({ trees: 50 }).fit(
      tableOf({ rows: 2000, width: 2 }, noisy).data,
      ALL_ROWS,
    );
    const fresh = rmse(forest, tableOf({ rows: 2000, width: 2, seed: 2 }, noisy));
    // The two estimates differ by a standard error of about 2%. The error on the training rows is 25% lower.
    expect(Math.abs(forest.diagnostics.outOfBag.rmse / fresh - 1)).toBeLessThan(0.06);
    expect(forest.diagnostics.outOfBag.rows).toBe(2000);
  });

  test('the spread of trees that cannot split is that of a sample mean', async () => {
    const values = Array.from({ length: 400 }, (_, row) => (row % 2 ? 1 : -1));
    const data = { domain: { x: [0, 1] }, inputs: { x: values.map(() => 0.5) }, values };
    const forest = await randomForest({ trees: 800, rowShare: 0.25 }).fit(data, ALL_ROWS);
    const expected = Math.sqrt((1 - 100 / 400) / 100);
    expect(Math.abs(forest.uncertainty([0.5]) / expected - 1)).toBeLessThan(4 / Math.sqrt(2 * 800));
  });
});

describe('prediction', () => {
  test.each([
    [1, 32],
    [8, 31],
    [8, 33],
    [17, 20],
    [9, 300],
  ])(
    'a batch agrees to the bit with single points: %i inputs, %i leaves',
    async (width, leaves) => {
      const label = (x, noise) => mean(x) + noise();
      const learner = gradientBoosting({ trees: 19, leaves, minLeafRows: 1, bins: 256, patience: false });
      const surrogate = await learner.fit(tableOf({ rows: 600, width }, label).data);
      const { points } = tableOf({ rows: 400, width, seed: 2 }, label);
      const { values, failures } = surrogate.predictBatch([points[0].with(0, NaN), ...points]);
      expect([...values]).toEqual([NaN, ...points.map((x) => surrogate.predict(x))]);
      expect(loadPredictor(surrogate.toBytes()).predictBatch(points).values).toEqual(values.subarray(1));
      expect(failures).toMatchObject([{ row: 0, cause: 'invalid' }]);
    },
    SLOW,
  );

  const small = () =>
    gradientBoosting({ trees: 8, leaves: 4 }).fit(tableOf({ rows: 200, width: 2 }, mean).data);

  test('a zero gradient is never passed off as a Greek', { timeout: SLOW }, async () => {
    const surrogate = await small();
    expect(() => surrogate.gradient([0.5, 0.5])).toThrow('A boosting surrogate has no gradient.');
    const graph = surrogate.toGraph();
    const x0 = column('x0');
    const value = graph.predict({ x0, x1: 0.5 });
    const kernel = defineKernel({
      outputs: { value, reverse: gradient(value, x0).gradient, forward: derivative(value, x0) },
    });
    const { outputs } = await run(kernel, { rows: 1, parameters: graph.parameters, columns: { x0: [0.4] } });
    expect(outputs.value[0]).toBe(surrogate.predict([0.4, 0.5]));
    expect([outputs.reverse[0], outputs.forward[0]]).toEqual([NaN, NaN]);
  });

  test('leaves that add up to infinity are failures', async () => {
    const model = decodeModel((await small()).toBytes(), 'model');
    model.tensors.values.data.fill(1e308);
    const { values, failures } = loadPredictor(encodeModel(model)).predictBatch({ x0: [0.5, 2], x1: [0, 0] });
    expect([...values]).toEqual([NaN, NaN]);
    expect(failures.map(({ cause }) => cause)).toEqual(['undefined-value', 'outside']);
  });

  test('a damaged model is refused, or is still a set of trees', { timeout: SLOW }, async () => {
    const bytes = (await small()).toBytes();
    const { points } = tableOf({ rows: 200, width: 2 }, mean);
    const damage = fc.tuple(
      fc.constantFrom('starts', 'tests', 'children', 'values', 'edges'),
      fc.nat(),
      fc.oneof(fc.integer({ min: -2, max: 9 }), fc.integer(), fc.constantFrom(NaN, Infinity)),
    );
    let refused = 0;
    const property = fc.property(damage, ([name, at, value]) => {
      const model = decodeModel(bytes.slice(), 'model');
      const { data } = model.tensors[name];
      data[at % data.length] = value;
      let predictor;
      try {
        predictor = loadPredictor(encodeModel(model), { name: 'a.kolmo' });
      } catch (error) {
        refused++;
        return error instanceof InputError && error.message.startsWith('a.kolmo is corrupt');
      }
      const { values } = predictor.predictBatch(points);
      return points.every((x, row) => Number.isFinite(values[row]) && predictor.predict(x) === values[row]);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
    expect(refused).toBeGreaterThan(100);
  });
});

test.each([gradientBoosting, randomForest])('%o reports each tree and can be stopped', async (make) => {
  const controller = new AbortController();
  const seen = [];
  const onProgress = ({ stage, done }) => stage === 'fitting' && seen.push(done) === 3 && controller.abort();
  const fit = make().fit(tableOf({ rows: 200, width: 2 }, mean).data, {
    signal: controller.signal,
    onProgress,
  });
  await expect(fit).rejects.toMatchObject({ name: 'AbortError' });
  expect(seen).toEqual([1, 2, 3]);
});

test('bad settings are named', async () => {
  expect(() => gradientBoosting({ learningrate: 0.1 })).toThrow(/learningRate/);
  expect(() => gradientBoosting({ rowShare: 80 })).toThrow(/rowShare .* divide by 100/);
  expect(() => randomForest({ bins: 257 })).toThrow(/bins must be a whole number from 2 to 256/);
  const { data } = tableOf({ rows: 1000, width: 1 }, mean);
  const huge = { ...data, values: data.values.map((value) => 1e200 * value) };
  await expect(gradientBoosting().fit(huge)).rejects.toThrow(/Rescale/);
  await expect(randomForest({ minLeafRows: 400 }).fit(data)).rejects.toThrow(/needs 800 rows/);
  await expect(randomForest({ trees: 1e5, minLeafRows: 1 }).fit(data)).rejects.toThrow(/limit/);
});
