import { column, defineKernel, gather, runSync } from '@kolmo/kernel';
import * as nn from '@kolmo/nn';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const parts = { cell: nn.lstm({ inputs: 1, units: 1 }), pool: nn.attention({ inputs: 1, units: 1 }) };
const { cell, pool } = nn.bind(parts);
const sequence = { count: 5, length: column('length'), at: (k) => gather(column('items', 5), k) };
const kernel = defineKernel({ outputs: { hidden: cell.over(sequence).hidden, pooled: pool(sequence) } });
const sigmoid = (x) => 1 / (1 + Math.exp(-x));

test('an LSTM and attention follow their definitions, whatever the padding', () => {
  const items = fc.array(fc.double({ min: -3, max: 3, noNaN: true }), { minLength: 5, maxLength: 5 });
  const property = fc.property(items, fc.integer({ min: 0, max: 5 }), fc.nat(), (padded, length, seed) => {
    const model = { parts, weights: nn.initialWeights(parts, seed) };
    const call = { rows: 1, columns: { items: padded, length }, parameters: nn.parametersOf(model) };
    const { outputs } = runSync(kernel, call, { device: 'js' });
    const w = nn.tensorsOf(model);
    const live = padded.slice(0, length);

    let [hidden, memory] = [0, 0];
    for (const x of live) {
      const [i, f, g, o] = w['cell.bias'].map(
        (b, k) => w['cell.weights'][k] * x + w['cell.recurrent'][k] * hidden + b,
      );
      memory = sigmoid(f) * memory + sigmoid(i) * Math.tanh(g);
      hidden = sigmoid(o) * Math.tanh(memory);
    }
    expect(outputs.hidden[0]).toBeCloseTo(hidden, 12);

    const shares = live.map((x) => Math.exp(w['pool.query'][0] * Math.tanh(w['pool.weights'][0] * x)));
    const total = shares.reduce((a, b) => a + b, 0);
    expect(outputs.pooled[0]).toBeCloseTo(
      live.reduce((sum, x, k) => sum + (x * shares[k]) / total, 0),
      12,
    );
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});
