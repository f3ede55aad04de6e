import {
  activate,
  ACTIVATIONS,
  dense,
  dropout,
  initialWeights,
  layerNorm,
  network,
  predict,
} from '@kolmo/nn';
import { fromLayersModel, tfjsDevice, toLayersModel } from '@kolmo/tfjs';
import * as core from '@tensorflow/tfjs-core';
import * as layers from '@tensorflow/tfjs-layers';
import { expect, test, vi } from 'vitest';

vi.setConfig({ testTimeout: 120_000 });
await tfjsDevice();
const tf = { ...core, ...layers };
const inputs = Float32Array.from({ length: 15 }, (_, k) => 2 * Math.sin(k));
const byTfjs = (model) =>
  Array.from(model.predict(tf.tensor(inputs, [5, 3])).dataSync(), (value) => expect.closeTo(value, 4));

const modelOf = (list) => {
  const parts = { net: network({ inputs: 3, layers: list }) };
  return { parts, weights: initialWeights(parts).map((weight, k) => weight + 0.1 * Math.cos(k)) };
};

test.each(Object.keys(ACTIVATIONS).filter((name) => name !== 'sin'))(
  'a %s network goes there and back',
  (name) => {
    const model = modelOf([
      dense(5, name),
      dropout(0.5),
      dense(4, 'identity', { bias: false }),
      activate(name),
      dense(2),
    ]);
    const converted = toLayersModel(tf, model);
    expect([...predict(model, 'net', inputs, { device: 'js' })]).toEqual(byTfjs(converted));
    expect([...predict(fromLayersModel(converted), 'network', inputs, { device: 'js' })]).toEqual(
      byTfjs(converted),
    );
  },
);

test('a functional model converts if it is a chain', () => {
  const input = tf.input({ shape: [3] });
  const [first, second] = [3, 2].map((units) =>
    tf.layers.dense({ units, activation: 'tanh', biasInitializer: 'ones' }),
  );
  const hidden = first.apply(input);
  const chain = tf.model({ inputs: input, outputs: second.apply(hidden) });
  expect([...predict(fromLayersModel(chain), 'network', inputs, { device: 'js' })]).toEqual(byTfjs(chain));
  const skipping = tf.model({ inputs: input, outputs: tf.layers.add().apply([input, hidden]) });
  expect(() => fromLayersModel(skipping)).toThrow(/Add layer/);
});

test('what the other side lacks is named', () => {
  expect(() => toLayersModel(tf, modelOf([dense(2), layerNorm()]))).toThrow(/layer-norm/);
  expect(() => toLayersModel(tf, modelOf([dense(2, 'sin')]))).toThrow(/sin/);
  const classifier = tf.sequential({
    layers: [tf.layers.dense({ inputShape: [3], units: 2, activation: 'softmax' })],
  });
  expect(() => fromLayersModel(classifier)).toThrow(/"softmax"/);
});
