import { activate, ACTIVATIONS, batchNorm, dense, dropout, initialWeights, layerNorm, mlp } from '@kolmo/nn';
import { network, predict, residual } from '@kolmo/nn';
import { networkToOnnx } from '@kolmo/nn/onnx';
import { env, InferenceSession, Tensor } from 'onnxruntime-web';
import { expect, test } from 'vitest';

env.wasm.numThreads = 1;
const inputs = Float32Array.from({ length: 15 }, (_, k) => 2 * Math.sin(k));
/** No bias is 0 and no scale is 1. */
const modelOf = (parts) => ({
  parts,
  weights: initialWeights(parts).map((weight, k) => weight + 0.1 * Math.cos(k)),
});

async function outputOf(bytes) {
  const session = await InferenceSession.create(bytes);
  const { output } = await session.run({ input: new Tensor(inputs, [5, 3]) });
  await session.release();
  return output;
}

test('every layer and activation gives the same values in ONNX Runtime', { timeout: 120_000 }, async () => {
  const activations = Object.keys(ACTIVATIONS).map((name) => residual([dense(4, name)]));
  const layers = [
    dense(4),
    batchNorm(),
    ...activations,
    layerNorm(),
    dropout(0.5),
    activate('tanh'),
    dense(2),
  ];
  const model = modelOf({ net: network({ inputs: 3, layers }) });
  const { dims, data } = await outputOf(networkToOnnx(model));
  expect(dims).toEqual([5, 2]);
  expect([...data]).toEqual(Array.from(predict(model, 'net', inputs), (value) => expect.closeTo(value, 4)));
});

test('it takes one copy of one of several networks', { timeout: 120_000 }, async () => {
  const model = modelOf({
    a: mlp({ inputs: 1, hidden: [2] }),
    b: mlp({ inputs: 3, hidden: [4], copies: 3 }),
  });
  const { data } = await outputOf(networkToOnnx(model, { part: 'b', step: 2 }));
  expect([...data]).toEqual(
    Array.from(predict(model, 'b', inputs, { step: 2 }), (value) => expect.closeTo(value, 5)),
  );
  expect(() => networkToOnnx(model)).toThrow(/networks \(a, b\)/);
  expect(() => networkToOnnx(model, { part: 'b' })).toThrow(/3 copies/);
});
