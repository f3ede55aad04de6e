// Training on a card gives what it gives on wasm, where the tests of @kolmo/nn check it.
import {
  add,
  column,
  defineKernel,
  intParameter,
  mul,
  parameter,
  runChain,
  square,
  sub,
} from '@kolmo/kernel';
import { cudaDevice } from '@kolmo/native';
import * as nn from '@kolmo/nn';
import { describe, expect, test } from 'vitest';
import { exists } from './machine.js';
import { simulatedCuda } from './simulator.js';

const rows = 37;
const x = Float64Array.from({ length: 2 * rows }, (_, k) => Math.sin(k * k));
const table = { rows, columns: { x, y: x.subarray(rows) } };
const error = (f) => square(sub(f(column('x', 2)), column('y')));

const layers = [nn.dense(14, 'tanh'), nn.dropout(0.2), nn.dense(1)];
const mixed = nn.defineObjective({
  parts: {
    frozen: nn.variable({ start: 3, rate: 0 }),
    f: nn.network({ inputs: 2, layers, scalar: true }),
    floor: nn.variable({ start: 1, lower: 0.9, rate: 0.5 }),
  },
  loss: ({ f, floor, frozen }) => ({ loss: add(error(f), mul(floor, frozen)), floor }),
});
const settings = {
  ...table,
  batch: 20,
  steps: 7,
  rate: nn.cosine(0.1),
  weightDecay: 0.3,
  clip: 3,
  precision: 'float64',
};

function expectClose(actual, expected, tolerance) {
  expect(actual).toHaveLength(expected.length);
  expect(Math.max(...expected.map((value, k) => Math.abs(actual[k] - value)))).toBeLessThan(tolerance);
}

describe.for([
  ['simulated cuda', process.env.CC || 'cc', simulatedCuda],
  ['cuda', 'nvidia-smi', cudaDevice],
])('%s', { timeout: 120_000 }, ([, command, create]) => {
  if (!exists(command)) return test.skip('not on this machine');
  const device = create();

  test('trains in one chain, with batches, dropout, decay, clipping, bounds and metrics', async () => {
    const chains = [];
    const counted = { ...device, runChain: (chain) => (chains.push(chain.steps), device.runChain(chain)) };
    const trained = async (on) => {
      const reports = [];
      const onProgress = ({ step, loss, metrics }) => reports.push(step, loss, metrics.floor);
      return { reports, ...(await nn.train(mixed, { ...settings, device: on, onProgress })) };
    };
    const [actual, expected] = [await trained(counted), await trained('wasm')];
    expect([chains, actual.runtime.device]).toEqual([[7], 'cuda']);
    for (const field of ['weights', 'losses', 'reports']) expectClose(actual[field], expected[field], 1e-11);
  });

  test('gives the same bits wherever checkpoints cut a run, and when it resumes', async () => {
    const saved = [];
    // So many steps are queued as graphs, and the short stretches are not.
    const options = { ...settings, steps: 43, batch: 5, device };
    const whole = await nn.train(mixed, options);
    const onCheckpoint = (bytes) => void saved.push(bytes);
    expect(await nn.train(mixed, { ...options, onCheckpoint, checkpointEvery: 2 })).toEqual(whole);
    expect(await nn.train(mixed, { ...options, resume: saved[0] })).toEqual(whole);
  });

  test('names the step whose loss is not finite', async () => {
    const rate = (step) => (step === 2 ? 1e200 : 0.01);
    await expect(nn.train(mixed, { ...settings, rate, device })).rejects.toThrow(/at training step 3\./);
  });

  test.each([
    ['float32', 2e-6],
    ['float64', 1e-13],
  ])('multiplies by matrices larger than a block in %s', async (precision, tolerance) => {
    const parts = { f: nn.mlp({ inputs: 2, hidden: [522, 37], activation: 'identity' }) };
    const objective = nn.defineObjective({ parts, loss: ({ f }) => error(f) });
    // With so large an epsilon, a step is proportional to the gradient.
    const options = { ...table, steps: 1, rate: 1e6, epsilon: 1e6, precision };
    const [actual, expected] = [
      await nn.train(objective, { ...options, device }),
      await nn.train(objective, options),
    ];
    expectClose(actual.weights, expected.weights, tolerance);
  });

  test('sums the gradient of more rows than it keeps factors for', async () => {
    const objective = nn.defineObjective({
      parts: { f: nn.mlp({ inputs: 2, hidden: [9] }) },
      loss: ({ f }) => error(f),
    });
    const many = Float64Array.from({ length: 2 * 4101 }, (_, k) => Math.sin(k * k));
    const options = {
      rows: 4101,
      batch: 4101,
      columns: { x: many, y: 1 },
      steps: 1,
      epsilon: 1,
      precision: 'float64',
    };
    const [actual, expected] = [
      await nn.train(objective, { ...options, device }),
      await nn.train(objective, options),
    ];
    expectClose(actual.weights, expected.weights, 1e-14);
  });

  test('refuses a chain that could write outside its arrays', async () => {
    const kernel = defineKernel({
      outputs: { y: add(column('x'), parameter('a'), intParameter('n', { max: 3 })) },
    });
    const stage = { kernel, call: { rows: 2, parameters: { a: 1, n: 0 }, columns: { x: [1, 2] } } };
    const refused = (more) => expect(runChain(device, [{ ...stage, ...more }], 2)).rejects;
    const link = { result: 'y', stage: 0, input: 'x', length: 2 };
    await refused({ links: [{ ...link, to: 1 }] }).toThrow(/start of a link of x/);
    await refused({ links: [{ ...link, input: 'n', length: 1 }] }).toThrow(/n is an integer/);
    await refused({ later: { n: Float64Array.of(4) } }).toThrow(/n must be a whole number in \[0, 3\]/);
    await refused({ each: { y: new Float64Array(2) } }).toThrow(/y needs 4 values, got 2/);
  });
});
