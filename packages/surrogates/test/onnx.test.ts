import {
  chebyshev,
  heldOutDesign,
  neuralNetwork,
  randomForest,
  tensorTrain,
  withInputs,
} from '@kolmo/surrogates';
import { toOnnx } from '@kolmo/surrogates/onnx';
import { env, InferenceSession, Tensor } from 'onnxruntime-web';
import { expect, test } from 'vitest';

env.wasm.numThreads = 1;
const domain = { spot: [80, 120], variance: [0.01, 0.09] };
const data = {
  domain,
  pricer: ({ spot, variance }) => 1000 + Math.hypot(spot - 100, (spot * Math.sqrt(variance)) / 4),
};
const network = neuralNetwork({ hidden: [4], members: 2, method: 'adam', steps: 20 });

test.each([
  ['an ensemble of networks', network],
  ['a network on formulas', withInputs(network, ['log(spot)', 'sqrt(variance)'], { scale: 'spot' })],
  ['a Chebyshev grid', chebyshev({ warps: { variance: 'log' } })],
  ['a tensor train', tensorTrain({ tolerance: 1e-8 })],
])('%s keeps its scaling and its domain in ONNX Runtime', { timeout: 120_000 }, async (_, learner) => {
  const surrogate = await learner.fit(data);
  const points = heldOutDesign(domain, { count: 20 });
  points.spot[9] = 121;
  const rows = Array.from(points.spot, (spot, row) => [spot, points.variance[row]]);
  for (const [precision, Numbers, digits] of [
    [undefined, Float64Array, 9],
    ['float32', Float32Array, 2],
  ]) {
    const session = await InferenceSession.create(toOnnx(surrogate, { precision }));
    const { output } = await session.run({ input: new Tensor(Numbers.from(rows.flat()), [rows.length, 2]) });
    await session.release();
    const { values } = surrogate.predictBatch(points);
    expect([...output.data]).toEqual(
      Array.from(values, (value) => (Number.isNaN(value) ? NaN : expect.closeTo(value, digits))),
    );
  }
});

test('a Chebyshev grid of four inputs gives a polynomial exactly', { timeout: 60_000 }, async () => {
  const pricer = ({ a, b, c, d }) => a * b ** 2 + c ** 3 * d - a * d;
  const box = { a: [0, 1], b: [1, 2], c: [-1, 1], d: [2, 3] };
  const surrogate = await chebyshev({ nodes: { a: 3, b: 4, c: 5, d: 6 } }).fit({ domain: box, pricer });
  const points = [
    { a: 0.2, b: 1.9, c: -0.4, d: 2.5 },
    { a: 0.7, b: 1.1, c: 0.8, d: 2.9 },
  ];
  const session = await InferenceSession.create(toOnnx(surrogate));
  const input = new Tensor(Float64Array.from(points.flatMap(Object.values)), [2, 4]);
  const { output } = await session.run({ input });
  await session.release();
  expect([...output.data]).toEqual(points.map((point) => expect.closeTo(pricer(point), 12)));
});

test('a model that ONNX cannot hold is refused', { timeout: 60_000 }, async () => {
  const forest = await randomForest({ trees: 2 }).fit({ ...data, design: { count: 50 } });
  expect(() => toOnnx(forest)).toThrow(/ONNX export does not cover/);
});
