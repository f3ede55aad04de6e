import * as k from '@kolmo/kernel';
import { describe, it } from 'vitest';
import { kernelGraph } from '../src/kernel.js';
import { evaluate } from './evaluate.js';
import { randomGraph } from './random-graphs.js';
import { expectAgreement, expectClose } from './target-suite.js';

const GRAPHS = Number(process.env.KOLMO_RANDOM_GRAPHS ?? 16);
const seeds = Array.from({ length: GRAPHS }, (_, seed) => seed);

/** Through `defineKernel`, which checks the scopes and simplifies. */
function valuesOf(formulas, inputs, row) {
  const { outputs } = kernelGraph(k.defineKernel({ outputs: { ...formulas } }));
  return evaluate(outputs, inputs, row).flat();
}

function setUp(seed, options) {
  const graph = randomGraph(seed, { specialFunctions: seed % 8 === 0, ...options });
  const [row, rates] = [seed % 5, randomGraph(seed, options).valuesAt(99)];
  const point = graph.valuesAt(row);
  for (const { name } of graph.inputs) rates[name] = rates[name].map((x, n) => Math.sin(7 * x + n));
  const rateOf = ({ name, length }) => (length ? k.stack(rates[name]) : rates[name][0]);
  const moved = (h) => ({
    ...point,
    ...Object.fromEntries(
      graph.inputs.map(({ name }) => [name, point[name].map((x, n) => x + h * rates[name][n])]),
    ),
  });
  return {
    ...graph,
    direction: graph.inputs.map((input) => [input, rateOf(input)]),
    along: (gradient) => k.add(...gradient.map((part, n) => k.dot(part, rateOf(graph.inputs[n])))),
    at: (formulas) => valuesOf(formulas, point, row),
    difference(formulas, h = 1e-6) {
      const [up, down] = [h, -h].map((step) => evaluate(formulas, moved(step), row).flat());
      return up.map((x, n) => (x - down[n]) / (2 * h));
    },
  };
}

describe.each(seeds)('random graph %i', { timeout: 60_000 }, (seed) => {
  it('has the forward derivatives that finite differences give', () => {
    const { outputs, inputs, direction, at, difference } = setUp(seed);
    const { value, derivatives } = k.forwardDerivatives(outputs, [inputs[0], direction, inputs[2]]);
    expectClose(at(value), at(outputs), 0);
    expectClose(at(derivatives[1]), difference(outputs), 1e-6);
  });

  it('has the same derivatives in reverse, with tapes or checkpoints', () => {
    const { outputs, inputs, direction, along, at } = setUp(seed, {
      depth: 1 + (seed % 3),
      differentiable: true,
    });
    const expected = at([outputs[0], k.derivative(outputs[0], direction)]);
    for (const tapeLimit of [undefined, 40, 0]) {
      const { value, gradient } = k.gradient(outputs[0], inputs, { tapeLimit });
      expectClose(at([value, along(gradient)]), expected, 1e-11);
    }
  });

  it('has the same second derivatives in every order of modes', () => {
    const { outputs, inputs, direction, along, at, difference } = setUp(seed, { size: 9 });
    const options = { tapeLimit: seed % 2 ? 20 : undefined };
    const forward = (x) => k.derivative(x, direction);
    const reverse = (x) => along(k.gradient(x, inputs, options).gradient);
    const [byForward, byReverse] = [forward(outputs[0]), reverse(outputs[0])];
    const expected = at([forward(byForward)]);
    expectClose(expected, difference([byForward]), 1e-5);
    for (const second of [forward(byReverse), reverse(byForward), reverse(byReverse)]) {
      expectClose(at([second]), expected, 1e-10);
    }
  });

  it('keeps its first and second derivatives when compiled', async () => {
    const { outputs, inputs, along, parameters, columns } = setUp(seed, { size: 9 });
    const options = { tapeLimit: seed % 3 ? undefined : 20 };
    const { value, gradient } = k.gradient(outputs[0], inputs, options);
    const second = seed % 2 ? [] : k.gradient(along(gradient), inputs.slice(0, 3), options).gradient;
    const call = { rows: 9, parameters, columns: columns(9) };
    await expectAgreement(
      [value, ...gradient, ...second],
      call,
      { device: seed % 4 < 2 ? 'wasm' : 'js' },
      1e-9,
    );
  });
});
