import { column, defineKernel, derivative, run, select, sub } from '@kolmo/kernel';
import { chebyshev } from '@kolmo/surrogates';
import { expect, test } from 'vitest';

const learner = chebyshev({ nodes: { a: 3, b: 5, c: 2 }, warps: { a: 'sqrt' } });
const fit = (scale, top = 4) =>
  learner.fit({
    domain: { a: [1, top], b: [0, 1], c: [0, 1] },
    pricer: ({ a, b, c }) => scale * (a * b ** 4 + c),
  });
const point = { a: column('a'), b: column('b'), c: 0.5 };
const columns = { a: [2, 5], b: [0.5, 0.5] };

test.each(['js', 'wasm'])(
  'on %s, values and derivatives are right inside the domain and NaN outside',
  async (device) => {
    const graph = (await fit(1)).toGraph();
    const value = graph.predict(point);
    const outputs = {
      value,
      slope: derivative(value, point.b),
      guarded: select(graph.contains(point), value, -1),
    };
    const result = await run(
      defineKernel({ outputs }),
      { rows: 2, columns, parameters: graph.parameters },
      { device },
    );
    expect([...result.outputs.value]).toEqual([expect.closeTo(0.625, 12), NaN]);
    expect([...result.outputs.slope]).toEqual([expect.closeTo(1, 12), NaN]);
    expect([...result.outputs.guarded]).toEqual([expect.closeTo(0.625, 12), -1]);
  },
);

test('two surrogates in one kernel keep their own parameters', async () => {
  const [one, three] = [(await fit(1)).toGraph(), (await fit(3)).toGraph()];
  const kernel = defineKernel({ outputs: { gap: sub(three.predict(point), one.predict(point)) } });
  const { outputs } = await run(kernel, {
    rows: 2,
    columns,
    parameters: { ...one.parameters, ...three.parameters },
  });
  expect(outputs.gap[0]).toBeCloseTo(1.25, 12);
});

test('a named graph takes a later fit on another domain', async () => {
  const kernel = defineKernel({ outputs: { value: (await fit(1)).toGraph('rule').predict(point) } });
  const { parameters } = (await fit(2, 9)).toGraph('rule');
  const { outputs } = await run(kernel, { rows: 2, columns, parameters });
  expect(outputs.value[1]).toBeCloseTo(1.625, 12);
});

test('a missing or vector input is named', async () => {
  const graph = (await fit(1)).toGraph();
  expect(() => graph.predict({ a: 1, b: 1 })).toThrow(/c must be a number or a scalar formula/);
  expect(() => graph.predict({ ...point, b: column('b', 3) })).toThrow(/b must be/);
});
