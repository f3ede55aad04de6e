import {
  add,
  column,
  derivative,
  drawNormalPair,
  gather,
  gradient,
  loop,
  mul,
  randomStream,
} from '@kolmo/kernel';
import { runSync, seedParameters, slice, square, sub, sum } from '@kolmo/kernel';
import * as nn from '@kolmo/nn';
import { describe, expect, test } from 'vitest';

const rows = 5;
const wave = (length, phase = 0) => Float64Array.from({ length }, (_, k) => Math.sin(1.7 * k + phase));
const [x, y] = [column('x', 3), column('y')];
const sequence = { count: 4, length: column('length'), at: (k) => slice(column('items', 8), mul(k, 2), 2) };
const columns = { x: wave(3 * rows), y: wave(rows, 1), items: wave(8 * rows, 2), length: [0, 1, 2, 4, 3] };
const small = nn.mlp({ inputs: 3, hidden: [4, 3] });

const CASES = {
  'every activation': {
    parts: {
      f: nn.network({ inputs: 3, layers: Object.keys(nn.ACTIVATIONS).map((name) => nn.dense(3, name)) }),
    },
    loss: ({ f }) => sum(square(sub(f(x), y))),
  },
  'residual, layer normalisation and dropout': {
    parts: {
      f: nn.network({
        inputs: 3,
        layers: [
          nn.dense(4),
          nn.residual([nn.layerNorm(), nn.dense(4, 'tanh'), nn.dropout(0.3)]),
          nn.dense(2),
        ],
      }),
    },
    loss: ({ f }) => sum(square(f(x))),
  },
  'an input gradient': {
    parts: { f: small },
    loss: ({ f }) => sum(square(sub(gradient(f(x), x).gradient, y))),
  },
  'a second derivative': {
    parts: { f: small },
    loss: ({ f }) => square(derivative(derivative(f([y, slice(x, 0, 2)]), y), y)),
  },
  'shared weights, weights for each step and a variable in a simulation': {
    parts: {
      shared: nn.mlp({ inputs: 2, hidden: [3] }),
      each: nn.mlp({ inputs: 1, hidden: [3], copies: 3 }),
      level: nn.variable({ start: 0.3 }),
    },
    loss({ shared, each, level }) {
      const end = loop({
        count: 3,
        state: { stream: randomStream(), value: level },
        step(state, k) {
          const [[a, b], stream] = drawNormalPair(state.stream);
          return {
            stream,
            value: add(state.value, mul(shared([k, state.value]), a), mul(each(state.value, k), b)),
          };
        },
      });
      return square(end.value);
    },
  },
  'an LSTM on padded sequences': {
    parts: { cell: nn.lstm({ inputs: 2, units: 3 }) },
    loss: ({ cell }) => sum(square(sub(cell.over(sequence).hidden, y))),
  },
  'attention over embeddings': {
    parts: { words: nn.embedding({ count: 5, units: 2 }), pool: nn.attention({ inputs: 2, units: 3 }) },
    loss: ({ words, pool }) =>
      square(sub(gather(pool({ ...sequence, at: (k) => words(mul(0.5, add(k, sequence.length))) }), 1), y)),
  },
};

describe('the gradient of a step matches differences of its loss', () => {
  test.each(Object.keys(CASES))(
    '%s',
    (name) => {
      const objective = nn.defineObjective(CASES[name]);
      const shift = wave(objective.size);
      const weights = nn.initialWeights(objective.parts).map((w, k) => w + 0.1 * shift[k]);
      const parameters = {
        ...nn.parametersOf({ parts: objective.parts, weights }, 'nn'),
        ...seedParameters(1),
      };
      const sums = () => runSync(objective.stepKernel, { rows, columns, parameters }, { device: 'js' }).sums;
      const exact = sums();
      for (const { name: tensor, offset, length } of objective.slots) {
        const slopes = exact[`nn.${tensor}`];
        if (!tensor.endsWith('bias')) expect(slopes.some((slope) => slope !== 0)).toBe(true);
        for (let k = 0; k < length; k += 2) {
          const [above, below] = [1e-6, -2e-6].map((move) => {
            weights[offset + k] += move;
            return sums().loss[0];
          });
          weights[offset + k] += 1e-6;
          expect(slopes[k]).toBeCloseTo((above - below) / 2e-6, 6);
        }
      }
    },
    60_000,
  );
});
