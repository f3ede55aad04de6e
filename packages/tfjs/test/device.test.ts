// Runs on the wasm back end. scripts/test-tfjs-binding.sh sets KOLMO_TFJS_BACKEND to run it on the native binding.
import {
  add,
  column,
  defineKernel,
  drawNormalPair,
  exp,
  gather,
  gradient,
  loop,
  lookup,
  lt,
  matVec,
} from '@kolmo/kernel';
import {
  max,
  mul,
  normalCdf,
  randomStream,
  run,
  scatter,
  slice,
  square,
  sub,
  sum,
  toReal,
} from '@kolmo/kernel';
import {
  ACTIVATIONS,
  attention,
  batchNorm,
  defineObjective,
  dense,
  dropout,
  embedding,
  layerNorm,
} from '@kolmo/nn';
import { lstm, mlp, network, residual, Trainer, variable } from '@kolmo/nn';
import { tfjsDevice } from '@kolmo/tfjs';
import * as tf from '@tensorflow/tfjs-core';
import { expect, test, vi } from 'vitest';

vi.setConfig({ testTimeout: 120_000 });
const backend = process.env.KOLMO_TFJS_BACKEND ?? 'wasm';
const device = await tfjsDevice(backend === 'native' ? {} : { backend });

const rows = 48;
const columns = {
  x: Float64Array.from({ length: 3 * rows }, (_, k) => Math.sin(k * k)),
  y: Float64Array.from({ length: rows }, (_, k) => Math.cos(k)),
  count: Float64Array.from({ length: rows }, (_, k) => 1 + (k % 3)),
};
const [x, y, count] = [column('x', 3), column('y'), column('count')];

const OBJECTIVES = {
  'a dense network': {
    parts: { net: mlp({ inputs: 3, hidden: [32, 32] }) },
    loss: ({ net }) => square(sub(net(x), y)),
  },
  'every layer and activation': {
    parts: {
      net: network({
        inputs: 3,
        scalar: true,
        layers: [
          dense(4, 'tanh', { bias: false }),
          batchNorm(),
          ...Object.keys(ACTIVATIONS).map((name) => residual([dense(4, name)])),
          layerNorm(),
          dropout(0.25),
          dense(1),
        ],
      }),
    },
    loss: ({ net }) => square(sub(net(x), y)),
  },
  // TensorFlow.js's own second derivatives through tanh are wrong.
  'a loss on input derivatives': {
    parts: { net: mlp({ inputs: 3, hidden: [16, 16] }) },
    loss({ net }) {
      const {
        value,
        gradient: [slopes],
      } = gradient(net(x), [x]);
      return add(square(sub(value, y)), sum(square(sub(slopes, x))));
    },
  },
  'a hedge along simulated paths': {
    parts: { hedge: mlp({ inputs: 1, hidden: [8], copies: 5 }), premium: variable() },
    loss({ hedge, premium }) {
      const end = loop({
        count: 5,
        state: { spot: 1, wealth: premium, stream: randomStream() },
        step({ spot, wealth, stream }, k) {
          const [[z], next] = drawNormalPair(stream);
          const later = mul(spot, exp(mul(0.1, z)));
          return { spot: later, wealth: add(wealth, mul(hedge(spot, k), sub(later, spot))), stream: next };
        },
      });
      return square(mul(10, sub(end.wealth, max(sub(end.spot, 1), 0))));
    },
  },
  'sequences of uneven length': {
    parts: {
      words: embedding({ count: 4, units: 2 }),
      memory: lstm({ inputs: 1, units: 4 }),
      pool: attention({ inputs: 2, units: 3 }),
    },
    loss({ words, memory, pool }) {
      const { hidden } = memory.over({ count: 3, length: count, at: (k) => gather(x, k) });
      const pooled = pool({ count: 2, at: (k) => words(sub(count, toReal(k))) });
      return square(sub(add(sum(hidden), sum(pooled)), y));
    },
  },
};

test.each(Object.entries(OBJECTIVES))("%s has the kernel's loss over ten steps", async (_, settings) => {
  const objective = defineObjective(settings);
  const tensors = tf.memory().numTensors;
  const [own, other] = ['js', device].map((where) => new Trainer(objective, { rate: 0.01, device: where }));
  for (let step = 0; step <= 10; step++) {
    const [expected, found] = [await own.step({ rows, columns }), await other.step({ rows, columns })];
    expect(Math.abs(found.loss / expected.loss - 1)).toBeLessThan(1e-4);
  }
  expect(other.runtime).toMatchObject({
    device: 'tfjs',
    features: expect.stringMatching(backend === 'native' ? /^tensorflow/ : /^wasm/),
  });
  expect(tf.memory().numTensors).toBe(tensors);
});

test('it runs operations that networks do not need', async () => {
  const halved = loop({
    count: 20,
    state: count,
    while: (left) => lt(0.3, left),
    step: (left) => mul(0.5, left),
  });
  const formulas = {
    halved,
    tail: mul(1e17, normalCdf(sub(mul(0.1, y), 8.5))),
    moved: scatter(x, sub(count, 1), y),
    picked: gather(x, count),
    table: lookup('table', count),
    product: matVec(slice(scatter(x, 0, y), 1, 2), slice(x, 0, 2)),
  };
  const kernel = defineKernel({ outputs: formulas, sums: formulas });
  const call = { rows, columns, parameters: { table: [5, 6, 7] } };
  const [expected, found] = await Promise.all(
    ['js', device].map((where) => run(kernel, call, { device: where, precision: 'float32' })),
  );
  for (const group of ['outputs', 'sums']) {
    for (const name of Object.keys(formulas))
      expect([...found[group][name]], name).toEqual(
        Array.from(expected[group][name], (value) => expect.closeTo(value, 3)),
      );
  }
  await expect(run(kernel, call, { device })).rejects.toThrow(/no float64/);
});

test.runIf(backend === 'wasm')('without the binding it takes wasm, or says what to install', async () => {
  expect((await tfjsDevice()).features).toMatch(/^wasm/);
  expect((await tfjsDevice({ tf })).features).toMatch(/^wasm/);
  await expect(tfjsDevice({ backend: 'native' })).rejects.toThrow('npm install @tensorflow/tfjs-node-gpu');
});
