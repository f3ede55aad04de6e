import * as kolmo from '@kolmo/kernel';
import { describe, expect, test } from 'vitest';

const { column, defineKernel, drawBits, drawNormalPair, drawNormals, drawUniform, loop, math } = kolmo;
const { randomStream, row, runSync, seedParameters, stack, toInt } = kolmo;

function sample(value, rows, { seed = 1, columns = {}, ...options } = {}) {
  const call = { rows, columns, parameters: seedParameters(seed) };
  return runSync(defineKernel({ outputs: { value } }), call, options).outputs.value;
}

/** The first `count` results of `draw`, as one vector. */
function successive(draw, stream, count) {
  const values = Array.from({ length: count }, () => {
    const [value, next] = draw(stream);
    stream = next;
    return value;
  });
  return stack(values.flat());
}

/** xoshiro128++ as its authors state it, on unsigned words. */
function* xoshiro(start) {
  const s = Uint32Array.from(start);
  const rotate = (x, k) => (x << k) | (x >>> (32 - k));
  for (;;) {
    yield (rotate((s[0] + s[3]) | 0, 7) + s[0]) | 0;
    const t = s[1] << 9;
    s[2] ^= s[0];
    s[3] ^= s[1];
    s[1] ^= s[2];
    s[0] ^= s[3];
    s[2] ^= t;
    s[3] = rotate(s[3], 11);
  }
}

describe.each(['js', 'wasm'])('on %s', (device) => {
  test('seeding is Threefry-4x32-13, by its published vector for a zero key and counter', () => {
    const words = sample(stack(randomStream()), 1, { seed: 0, device });
    expect(Array.from(words, (word) => word >>> 0)).toEqual([0x531c7e4f, 0x39491ee5, 0x2c855a92, 0x3d6abf9a]);
  });

  test('words are those of xoshiro128++', () => {
    const words = xoshiro(sample(stack(randomStream()), 1, { device }));
    const drawn = sample(successive(drawBits, randomStream(), 50), 1, { device });
    expect([...drawn]).toEqual(Array.from(drawn, () => words.next().value));
  });

  test.each([
    ['float64', 2e-9],
    ['float32', 3e-6],
  ])("normal pairs follow Box and Muller's formula in %s", (precision, tolerance) => {
    const words = sample(successive(drawBits, randomStream(), 2), 3000, { device });
    const pairs = sample(stack(drawNormalPair(randomStream())[0]), 3000, { device, precision });
    let worst = 0;
    for (let k = 0; k < words.length; k += 2) {
      const u = ((words[k] >>> 1) + 0.5) / 2 ** 31;
      const radius = Math.sqrt(-2 * Math.log(precision === 'float32' ? Math.fround(u) : u));
      const angle = (Math.PI * words[k + 1]) / 2 ** 31;
      const miss = Math.hypot(pairs[k] - radius * Math.cos(angle), pairs[k + 1] - radius * Math.sin(angle));
      worst = Math.max(worst, miss / radius);
    }
    expect(worst).toBeLessThan(tolerance);
  });

  test.each(['float64', 'float32'])('the extreme words give proper draws in %s', (precision) => {
    // From this state the next word is s3 rotated, so 0 and -1 give all zeros and all ones.
    const stream = [toInt(0), toInt(1), toInt(2), toInt(column('word'))];
    const options = { device, precision, columns: { word: [0, -1] } };
    const [lowest, highest] = sample(drawUniform(stream)[0], 2, options);
    expect(lowest).toBe(2 ** -32);
    expect(highest).toBeLessThan(1);
    expect(highest).toBeGreaterThan(1 - 1e-7);
    const pairs = sample(stack(drawNormalPair(stream)[0]), 2, options);
    expect(Math.hypot(pairs[0], pairs[1])).toBeCloseTo(Math.sqrt(64 * Math.LN2), 5);
    expect(Math.hypot(pairs[2], pairs[3])).toBeLessThan(1e-4);
  });

  test.each([1, 2, 3, 8, 11])('a vector of %d normals is successive pairs', (length) => {
    const pairCount = Math.ceil(length / 2);
    const pairs = sample(successive(drawNormalPair, randomStream(), pairCount + 1), 1, { device });
    const [normals, next] = drawNormals(randomStream(), length);
    expect(sample(normals, 1, { device })).toEqual(pairs.slice(0, length));
    expect(sample(stack(drawNormalPair(next)[0]), 1, { device })).toEqual(pairs.slice(-2));
  });
});

test('a long vector of normals has a graph no larger than a short one', () => {
  const size = (length) =>
    defineKernel({ outputs: { z: drawNormals(randomStream(), length)[0] } }).nodes.length;
  expect(size(10_000)).toBeLessThanOrEqual(size(100));
});

test('every bit of a seed counts, in float32 too, and other seeds are refused', () => {
  const seeds = [
    0,
    -1,
    2 ** 53 - 1,
    1 - 2 ** 53,
    2 ** 30 + 1,
    ...Array.from({ length: 53 }, (_, k) => 2 ** k),
  ];
  const kernel = defineKernel({ outputs: { u: drawUniform(randomStream())[0] } });
  const first = (seed) =>
    runSync(kernel, { rows: 1, parameters: seedParameters(seed) }, { precision: 'float32' }).outputs.u[0];
  expect(new Set(seeds.map(first)).size).toBe(seeds.length);
  for (const seed of [0.5, NaN, 2 ** 53, '1']) expect(() => seedParameters(seed)).toThrow(/seed must be/);
});

describe.each(['float64', 'float32'])('statistics in %s', (precision) => {
  const ROWS = 1_000_000;

  /** Each case is a formula, its mean and its variance. Sample means must lie within 4.5 standard errors. */
  function expectMeans(cases, rows = ROWS) {
    const kernel = defineKernel({ sums: { totals: stack(cases.map(([value]) => kolmo.toReal(value))) } });
    const { totals } = runSync(kernel, { rows, parameters: seedParameters(1) }, { precision }).sums;
    cases.forEach(([, mean, variance], k) => {
      expect(Math.abs(totals[k] / rows - mean) / Math.sqrt(variance / rows), `case ${k}`).toBeLessThan(4.5);
    });
  }

  const chance = (event, p) => [event, p, p * (1 - p)];
  const independence = (a, b) => [
    [math`${a} * ${b}`, 0, 1],
    [math`${a}^2 * ${b}`, 0, 3],
    [math`${a}^2 * ${b}^2`, 1, 8],
  ];
  const firstNormal = (options?) => drawNormalPair(randomStream(options))[0][0];

  test('uniform numbers fill equal cells equally', () => {
    const [u] = drawUniform(randomStream());
    expectMeans(Array.from({ length: 16 }, (_, cell) => chance(math`floor(16 * ${u}) == ${cell}`, 1 / 16)));
  });

  test('normal numbers have the right moments and tails', () => {
    const cases = drawNormalPair(randomStream())[0].flatMap((z) => [
      [z, 0, 1],
      [math`${z}^2`, 1, 2],
      [math`${z}^3`, 0, 15],
      [math`${z}^4`, 3, 96],
      chance(math`${z} > 2`, 0.022750131948179),
      chance(math`${z} < -3`, 0.00134989803163),
      chance(math`abs(${z}) > 4`, 6.334248366624e-5),
    ]);
    expectMeans(cases, 4 * ROWS);
  }, 30_000);

  test('draws are independent within a pair and between steps, rows, streams and substreams', () => {
    const [[z, partner], next] = drawNormalPair(randomStream());
    const others = [
      partner,
      ...drawNormalPair(next)[0],
      firstNormal({ stream: 1 }),
      firstNormal({ substream: 1 }),
    ];
    others.push(...[1, 64, 2 ** 20].map((lag) => firstNormal({ index: kolmo.add(row(), lag) })));
    expectMeans(others.flatMap((other) => independence(z, other)));
  }, 30_000);

  test('a walk of 200 steps has the law of a Brownian motion', () => {
    const { total } = loop({
      count: 100,
      state: { stream: randomStream(), total: 0 },
      step: (state) => {
        const [pair, stream] = drawNormalPair(state.stream);
        return { stream, total: kolmo.add(state.total, ...pair) };
      },
    });
    const cases = [
      [total, 0, 200],
      [math`${total}^2 / 200`, 1, 2],
      [math`(${total}^2 / 200)^2`, 3, 96],
    ];
    expectMeans(cases, 100_000);
  }, 30_000);

  test.each([2, 1 + 2 ** 32])('seeds 1 and %d are independent', (seed) => {
    const rows = 200_000;
    const [a, b] = [1, seed].map((each) => sample(firstNormal(), rows, { seed: each, precision }));
    expect(Math.abs(a.reduce((total, z, k) => total + z * b[k], 0)) / Math.sqrt(rows)).toBeLessThan(4.5);
  });
});

test.each([
  ['float64', 2e-8],
  ['float32', 5e-6],
])('normals from bits are the quantiles of their cells in %s', (precision, tolerance) => {
  for (const word of [kolmo.mul(row(), 0x9e3779b9), row(), kolmo.sub(-1, row())]) {
    const cell = kolmo.add(kolmo.toReal(word), kolmo.select(kolmo.lt(word, 0), 2 ** 32 + 0.5, 0.5));
    const exact = sample(kolmo.normalQuantile(kolmo.mul(cell, 2 ** -32)), 2000);
    const errors = sample(kolmo.normalOfBits(word), 2000, { precision }).map((z, k) =>
      Math.abs(z - exact[k]),
    );
    expect(Math.max(...errors)).toBeLessThan(tolerance * 6);
  }
});
