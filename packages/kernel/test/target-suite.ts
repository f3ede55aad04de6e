// One suite for every device: each case must agree with the naive evaluator.
import * as k from '@kolmo/kernel';
import { describe, expect, test } from 'vitest';
import { evaluate } from './evaluate.js';
import { networkCall, networkCases } from './networks.js';
import { randomGraph } from './random-graphs.js';

const wave = (length, phase) => Float64Array.from({ length }, (_, i) => Math.sin(phase + 1.7 * i) * 2);
const [x, y, v, a, w] = [
  k.column('x'),
  k.column('y'),
  k.column('v', 5),
  k.parameter('a'),
  k.parameter('w', 5),
];
const n = k.intParameter('n', { max: 8 });
const place = k.toInt(k.mul(k.abs(x), 2.4));

function matrixCase(height, width, options) {
  const matrix = k.lookup('table', k.iota(height * width));
  const vector = k.add(x, k.mul(0.1, k.iota(width)));
  return () => [k.matVec(matrix, vector, options), k.matVec(k.mul(matrix, y), vector, options)];
}

const cases = {
  arithmetic: () => [
    k.add(k.mul(x, y), a),
    k.sub(k.mul(x, a), y),
    k.sub(y, k.mul(x, x)),
    k.div(x, a),
    k.neg(x),
    k.sqrt(k.abs(y)),
  ],
  rounding: () => [k.floor(x), k.round(x), k.round(k.add(k.row(), 0.5)), k.toInt(x), k.toInt(a), k.floor(a)],
  extremes: () => [
    k.max(x, y),
    k.min(0, x),
    k.max(0, k.sqrt(x)),
    k.min(y, k.sqrt(x)),
    k.max(k.sqrt(x), y),
    k.largest(k.sqrt(v)),
  ],
  conditions: () => [
    k.and(k.lt(x, y), k.not(k.le(y, a))),
    k.or(k.eq(place, 2), k.gt(n, 3)),
    k.select(k.lt(x, 0), place, n),
    k.select(k.lt(a, 0), n, 7),
    k.select(k.lt(place, n), 0, y),
    k.select(k.le(n, 2), x, a),
  ],
  integers: () => {
    const mixed = k.bits.xor(k.bits.rotateLeft(k.mul(k.row(), 0x9e3779b9), 13), k.bits.shiftLeft(n, 28));
    const shared = k.bits.or(k.bits.rotateLeft(k.neg(n), 5), 2);
    const low = [mixed, shared].flatMap((i) => [k.bits.shiftRight(i, 16), k.bits.and(i, 0xffff)]);
    return [...low, k.min(k.neg(place), -2), k.max(k.sub(place, n), -3), k.max(n, 3), k.min(n, 3)];
  },
  vectors: () => [
    k.mul(v, w),
    k.sum(k.square(v)),
    k.smallest(k.add(v, x)),
    k.sub(v, k.mean(v)),
    k.mul(w, a),
    k.stack([x, a, 3]),
  ],
  gathers: () => [
    k.gather(v, place),
    k.gather(w, place),
    k.gather(k.mul(v, y), k.sub(place, 1)),
    k.gather(k.mul(v, y), k.sub(4, k.iota(5))),
    k.gather(k.add(k.iota(5), place), place),
    k.gather(k.toInt(k.mul(v, 3)), n),
    k.gather(k.lt(v, 0), place),
    k.lookup('table', k.mul(k.row(), 17)),
    k.lookup('table', n),
  ],
  scatters: () => {
    const doubled = k.mul(v, 2);
    return [
      k.scatter(doubled, place, y),
      k.scatterAdd(doubled, k.min(k.iota(5), 2), w),
      k.sum(doubled),
      k.scatter(w, 1, a),
      w,
    ];
  },
  'swapped states': () =>
    k.loop({
      count: n,
      state: [x, y, v, k.mul(w, x), a],
      step: ([p, q, r, s, t], i) => [q, k.add(p, i), s, k.mul(r, 0.5), k.add(t, 1)],
    }),
  'states updated in place': () =>
    k.loop({
      count: n,
      state: [v, k.mul(v, y), w],
      step: ([p, q, r]) => [k.add(p, q), k.sub(q, p), k.gather(r, k.sub(4, k.iota(5)))],
    }),
  'a varying state that becomes shared': () =>
    k.loop({
      count: n,
      state: [k.toInt(v), k.toInt(0)],
      step: ([, total], i) => {
        const shared = k.toInt(k.mul(w, i));
        return [shared, k.add(total, k.gather(shared, 1))];
      },
    }),
  history: () =>
    k.loop({
      count: n,
      state: [k.broadcast(0, 8), x],
      step: ([past, now], i) => [
        k.scatter(past, i, now),
        k.add(k.mul(0.5, k.sum(past)), k.gather(past, k.max(k.sub(i, 1), 0)), y),
      ],
    }),
  'nested loops': () => [
    k.loop({
      count: n,
      state: v,
      step: (outer, i) =>
        k.add(
          k.loop({ count: i, state: outer, step: (inner, j) => k.add(k.mul(inner, 0.5), j) }),
          k.mul(outer, 0.1),
        ),
    }),
  ],
  'while and when': () => [
    ...k.loop({
      count: 50,
      state: [k.abs(x), k.toInt(0)],
      while: ([p]) => k.lt(p, 40),
      step: ([p, c]) => [k.mul(p, 2), k.add(c, 1)],
    }),
    k.when(k.gt(x, 1.99), v, (inner) => k.mul(inner, y), w),
    k.when(k.gt(a, 100), x, (inner) => k.neg(inner), y),
    k.loop({ count: 9, state: a, while: (p) => k.lt(p, 3), step: (p) => k.add(p, 1) }),
  ],
  'sums of products': () => {
    const shifted = (i, by) => k.gather(k.parameter('long', 12), k.add(i, by));
    const sums = (count, start) =>
      k.loop({
        count,
        state: [start, y, 0],
        step: ([p, q, r], i) => [
          k.add(p, k.mul(shifted(i, 1), x)),
          k.sub(q, k.mul(shifted(i, 4), k.gather(v, k.min(i, 4)))),
          k.add(r, k.mul(p, shifted(i, 9))),
        ],
      });
    // The inner count is 0 in the first step.
    const nested = k.loop({ count: n, state: x, step: (total, i) => k.mul(0.1, k.add(...sums(i, total))) });
    return [...sums(n, x), nested];
  },
  'a matrix times a column': () => [
    k.matVec(k.lookup('table', k.iota(14 * 5)), v),
    k.matVec(k.lookup('table', k.iota(14 * 5)), w, { transposed: true }),
    k.matVec(k.parameter('long', 12), k.stack([x, y, a])),
  ],
  'a small matrix': matrixCase(3, 5),
  'a wide matrix': matrixCase(3, 19),
  'a tall transposed matrix': matrixCase(21, 3, { transposed: true }),
  'a large matrix': matrixCase(17, 16),
  'a triangular matrix': matrixCase(27, 27, { lower: true }),
  'a transposed triangular matrix': matrixCase(27, 27, { lower: true, transposed: true }),
};

export function expectClose(actual, expected, tolerance, label = '') {
  expect(actual.length).toBe(expected.length);
  const scale = 1 + Math.max(0, ...expected.filter(Number.isFinite).map(Math.abs));
  const agrees = (value, i) =>
    Object.is(actual[i], value) || Math.abs(actual[i] - value) <= tolerance * scale;
  const wrong = expected.findIndex((value, i) => !agrees(value, i));
  if (wrong >= 0) expect.fail(`${label}[${wrong}] is ${actual[wrong]}, expected ${expected[wrong]}`);
}

/** Runs `formulas` as outputs and as sums, or as sums alone, and compares them with the evaluator. */
export async function expectAgreement(formulas, call, options, tolerance, { sumsOnly = false } = {}) {
  const roots = formulas.map(k.toReal);
  const named = Object.fromEntries(roots.map((root, i) => [`formula${i}`, root]));
  const kernel = k.defineKernel({ outputs: sumsOnly ? {} : named, sums: named });
  const { outputs, sums } = await k.run(kernel, call, options);
  const byRow = Array.from({ length: call.rows }, (_, row) => {
    const columns = Object.entries(call.columns).map(([name, values]) => {
      const size = values.length / call.rows;
      return [name, values.slice(row * size, (row + 1) * size)];
    });
    return evaluate(
      roots,
      { ...call.parameters, ...Object.fromEntries(columns) },
      (call.firstRow ?? 0) + row,
    );
  });
  Object.keys(named).forEach((name, i) => {
    const expected = byRow.map((values) => [values[i]].flat());
    if (!sumsOnly) expectClose(outputs[name], expected.flat(), tolerance, name);
    const totals = expected[0].map((_, j) => expected.reduce((total, values) => total + values[j], 0));
    expectClose(sums[name], totals, tolerance * call.rows, `sum of ${name}`);
  });
}

/** Gradients by weights as sums. To keep it short, the cases take the two precisions in turn. */
export function networkSuite(name, device) {
  const runs = Object.keys(networkCases).map((label, i) => [label, i % 2 ? 'float64' : 'float32']);
  test.each(runs)(`${name} sums the gradient of %s in %s`, { timeout: 60_000 }, (label, precision) => {
    const tolerance = precision === 'float64' ? 1e-14 : 2e-6;
    return expectAgreement(networkCases[label](), networkCall(71), { device, precision }, tolerance, {
      sumsOnly: true,
    });
  });
}

/** `graphs` is how many random graphs to try: `KOLMO_TEST_GRAPHS` asks for a longer search. */
export function targetSuite(name, device, graphs = 24) {
  const rows = 83;
  const call = {
    rows,
    firstRow: 5,
    parameters: { a: 1.25, n: 6, w: wave(5, 1), long: wave(12, 6), table: wave(27 * 27, 2) },
    columns: { x: wave(rows, 3), y: wave(rows, 4), v: wave(5 * rows, 5) },
  };
  describe.each([
    ['float64', 1e-13],
    ['float32', 2e-5],
  ])(`${name} in %s`, { timeout: 60_000 }, (precision, tolerance) => {
    test.each(Object.keys(cases))('%s', (label) =>
      expectAgreement(cases[label](), call, { device, precision }, tolerance),
    );
  });
  networkSuite(name, device);

  test(`${name} repeats a training step with the bits of a single run`, { timeout: 60_000 }, async () => {
    const [loss, slopes] = networkCases['a wide network']();
    const kernel = k.defineKernel({ outputs: { loss }, sums: { loss, slopes } });
    const options = { device, precision: 'float32' };
    const step = k.repeatedRun(kernel, { ...options, threads: 3 });
    let before;
    // Workers join in only once the loop has run a while.
    const counts =
      name === 'js' ? [130, 3, 0] : [...Array(name === 'wasm' ? 90 : 2).fill(1500), 513, 1500, 0, 1];
    for (const count of counts) {
      const given = networkCall(count, count + (before?.result.sums.loss[0] ?? 0));
      const [result, expected] = [await step(given), k.runSync(kernel, given, options)];
      expect(result).toEqual(expected);
      expect(before?.result).toEqual(before?.expected);
      before = { result, expected };
    }
  });

  const seeds = Array.from({ length: Number(process.env.KOLMO_TEST_GRAPHS ?? graphs) }, (_, seed) => seed);
  describe(`${name} on random graphs`, { timeout: 120_000 }, () => {
    test.each(seeds)('seed %i', async (seed) => {
      const differentiable = seed % 2 === 0;
      const graph = randomGraph(seed, { differentiable, specialFunctions: seed % 4 === 0 });
      const tapeLimit = seed % 3 ? 1e4 : 40;
      const reverse = differentiable && k.gradient(graph.outputs[0], graph.inputs, { tapeLimit });
      const formulas = reverse ? [reverse.value, ...reverse.gradient] : graph.outputs;
      const randomCall = { rows: 21, parameters: graph.parameters, columns: graph.columns(21) };
      await expectAgreement(formulas, randomCall, { device }, 1e-9);
    });
  });

  test(
    `${name} draws the same random numbers as the interpreter, on any threads`,
    { timeout: 60_000 },
    async () => {
      const { total } = k.loop({
        count: 20,
        state: { total: 0, stream: k.randomStream() },
        step: (state) => {
          const [normals, stream] = k.drawNormals(state.stream, 3);
          return { total: k.add(state.total, k.sum(k.exp(normals))), stream };
        },
      });
      const kernel = k.defineKernel({ outputs: { total }, sums: { total } });
      const parameters = k.seedParameters(7);
      const count = name === 'js' ? 3000 : 200_001;
      const one = await k.run(kernel, { rows: count, parameters }, { device, threads: 1 });
      const three = await k.run(kernel, { rows: count, parameters }, { device, threads: 3 });
      expect(three.sums).toEqual(one.sums);
      const last = k.runSync(kernel, { rows: 50, firstRow: count - 50, parameters }, { device: 'js' });
      expectClose(three.outputs.total.slice(-50), [...last.outputs.total], 1e-12);
      // Each of the 60 terms is lognormal, with mean √e and variance e(e - 1).
      const standardError = Math.sqrt((60 * Math.E * (Math.E - 1)) / count);
      expect(Math.abs(one.sums.total[0] / count - 60 * Math.sqrt(Math.E))).toBeLessThan(4 * standardError);
    },
  );

  test(`${name} keeps the sums of groups of rows apart`, { timeout: 60_000 }, async () => {
    const kernel = k.defineKernel({ sums: { count: 1, pair: k.mul(k.toReal(k.row()), k.stack([1, 2])) } });
    const { sums } = await k.run(kernel, { rows: 300, firstRow: 10, groupRows: 128 }, { device });
    expect([...sums.count]).toEqual([128, 128, 44]);
    expect([...sums.pair]).toEqual([128 * 73.5, 128 * 201.5, 44 * 287.5].flatMap((sum) => [sum, 2 * sum]));
  });

  test(`${name} has square roots and functions that are right at the edges`, { timeout: 60_000 }, () => {
    const powers = Array.from({ length: 2098 }, (_, i) => 2 ** (i - 1074) * (1 + Math.sin(i) ** 2));
    const squares = Array.from({ length: 500 }, (_, i) => (i * 9973) ** 2);
    const given = [...squares, ...powers, 0, -0, Infinity, -Infinity, NaN, -1, -5e-324, Number.MAX_VALUE];
    const formulas = { sqrt: k.sqrt(x), exp: k.exp(x), log: k.log(x), tanh: k.tanh(x) };
    const kernel = k.defineKernel({ outputs: formulas });
    const { outputs } = k.runSync(kernel, { rows: given.length, columns: { x: given } }, { device });
    expect(Array.from(outputs.sqrt.subarray(0, 500))).toEqual(squares.map(Math.sqrt));
    for (const f of Object.keys(formulas)) {
      const isRight = (value, i) => {
        const [actual, expected] = [outputs[f][i], Math[f](value)];
        return (
          Object.is(actual, expected) || Math.abs(actual / expected - 1) < (f === 'sqrt' ? 3e-16 : 7e-16)
        );
      };
      expect(
        given.filter((value, i) => !isRight(value, i)),
        f,
      ).toEqual([]);
    }
  });
}
