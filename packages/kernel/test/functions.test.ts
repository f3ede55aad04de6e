import * as kolmo from '@kolmo/kernel';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import gaussianValues from './gaussian-values.json';

const { column, defineKernel, runSync } = kolmo;
const byName = { ...kolmo };

const formats = {
  float64: { round: (x) => x, digits: 53, lowest: -1074, highest: 1024, largestAngle: 1e9 },
  float32: { round: Math.fround, digits: 24, lowest: -149, highest: 128, largestAngle: 1e5 },
};

const uniform = (low, high, seed = 1) =>
  fc
    .sample(fc.noBias(fc.nat()), { numRuns: 2000, seed })
    .map((k) => low + (high - low) * (k / 2 ** 31 + 1e-10));
const binades = (low, high, seed = 2) => uniform(low, high, seed).map((power) => 2 ** power);
const bothSigns = (values) => values.flatMap((x) => [x, -x]);

describe.each([
  ['js', 'float64'],
  ['js', 'float32'],
  ['wasm', 'float64'],
  ['wasm', 'float32'],
])('%s in %s', (device, precision) => {
  const { round, digits, lowest, highest, largestAngle } = formats[precision];
  const largest = (2 - 2 ** (1 - digits)) * 2 ** (highest - 1);
  const everySize = bothSigns(binades(lowest, highest));
  const edges = [NaN, ...bothSigns([0, 2 ** lowest, 0.5, 1, 2, 3, largest, Infinity])];

  function apply(build, xs, ys = xs) {
    const kernel = defineKernel({ outputs: { value: build(column('x'), column('y')) } });
    return [
      ...runSync(kernel, { rows: xs.length, columns: { x: xs, y: ys } }, { device, precision }).outputs.value,
    ];
  }

  /** The error in units in the last place. Zeros, infinities and NaN must match in sign and kind. */
  function ulps(actual, exact) {
    if (Object.is(actual, round(exact))) return 0;
    if (exact === 0 || !Number.isFinite(actual - round(exact))) return Infinity;
    const unit = 2 ** Math.max(Math.floor(Math.log2(Math.abs(exact))) + 1 - digits, lowest);
    return Math.abs(actual - exact) / unit;
  }

  function expectWithin(limit, build, exact, xs, ys = xs) {
    [xs, ys] = [xs.map(round), ys.map(round)];
    const cases = apply(build, xs, ys).map((actual, k) => {
      const expected = exact(xs[k], ys[k], k);
      return { x: xs[k], y: ys[k], actual, expected, error: ulps(actual, expected) };
    });
    expect(cases.filter(({ error }) => !(error <= limit)).slice(0, 3)).toEqual([]);
  }

  const exponents = [...uniform(lowest * Math.LN2 - 2, highest * Math.LN2 + 1), ...uniform(-2, 2)];
  // The limits leave one ulp for the error of Math's own functions.
  test.each([
    ['exp', 2, exponents],
    ['expm1', 3, exponents],
    ['tanh', 4, uniform(-21, 21)],
    ['log', 2, [...uniform(0, 4), ...bothSigns(binades(-digits, -1)).map((x) => 1 + x)]],
    ['log1p', 2, uniform(-1, 3)],
    ['atan', 3, uniform(-4, 4)],
  ])('%s', (name, limit, points) => {
    expectWithin(limit, byName[name], Math[name], [...edges, ...everySize, ...points]);
  });

  test.each(['sin', 'cos'])('%s, near its zeros too, and NaN past the largest angle', (name) => {
    const zeros = Array.from({ length: 100 }, (_, k) => (k * Math.PI) / 2);
    const exact = (x) => (Math.abs(x) <= largestAngle ? Math[name](x) : NaN);
    const points = [...edges, ...everySize, ...zeros, ...uniform(-7, 7), ...uniform(0, largestAngle)];
    expectWithin(3, byName[name], exact, points);
  });

  test('sin keeps a tiny absolute error at the zeros of large arguments', () => {
    const xs = uniform(0, largestAngle / Math.PI - 1).map((turns) => round(Math.round(turns) * Math.PI));
    const excess = (value, k) => Math.abs(value - Math.sin(xs[k])) - 3 * 2 ** (1 - digits) * Math.abs(value);
    expect(Math.max(...apply(kolmo.sin, xs).map(excess))).toBeLessThan(digits === 53 ? 1e-27 : 1e-11);
  });

  const edgePairs = [edges.flatMap((x) => edges.map(() => x)), edges.flatMap(() => edges)];

  test('atan2', () => {
    expectWithin(3, kolmo.atan2, Math.atan2, ...edgePairs);
    expectWithin(3, kolmo.atan2, Math.atan2, uniform(-3, 3, 1), uniform(-3, 3, 2));
    expectWithin(3, kolmo.atan2, Math.atan2, everySize, bothSigns(binades(lowest, highest, 3)));
  });

  test('pow, up to overflow and down to underflow', () => {
    expectWithin(2, kolmo.pow, Math.pow, ...edgePairs);
    expectWithin(2, kolmo.pow, Math.pow, uniform(-9, 9, 1), uniform(-30, 30, 2).map(Math.round));
    const targets = uniform(lowest - 2, highest + 2, 4);
    for (const bases of [uniform(0.5, 2), uniform(0.999, 1.001), binades(lowest, highest)]) {
      const powers = bases.map((x, k) => targets[k] / Math.log2(x));
      expectWithin(3, kolmo.pow, Math.pow, bases, powers);
    }
  });

  test.each([-3, -2, 0, 0.5, 5, 6, 2.5])('pow with the fixed exponent %d', (y) => {
    const points = [...edges, ...uniform(-9, 9)];
    expectWithin(
      5,
      (x) => kolmo.pow(x, y),
      (x) => Math.pow(x, y),
      points,
    );
  });

  test.each(Object.entries(gaussianValues[precision]))('%s against 50-digit values', (name, pairs) => {
    const [xs, values] = [pairs.map(([x]) => x), pairs.map(([, value]) => value)];
    expectWithin(5, byName[name], (_x, _y, k) => values[k], xs);
  });

  test.each([
    ['erf', [-Infinity, -largest, -0, 0, largest, Infinity], [-1, -1, -0, 0, 1, 1]],
    ['erfc', [-Infinity, -largest, -0, 0, largest, Infinity], [2, 2, 1, 1, 0, 0]],
    ['erfcx', [-Infinity, -30, -0, 0, Infinity], [Infinity, Infinity, 1, 1, 0]],
    ['normalCdf', [-Infinity, -largest, -0, 0, largest, Infinity], [0, 0, 0.5, 0.5, 1, 1]],
    [
      'normalQuantile',
      [-Infinity, -0.1, -0, 0, 0.5, 1, 1.1],
      [NaN, NaN, -Infinity, -Infinity, 0, Infinity, NaN],
    ],
  ])('%s at its limits', (name, xs, values) => {
    expect(apply(byName[name], [NaN, ...xs])).toEqual([NaN, ...values]);
  });

  test('the short form of erfcx for a size agrees with the general one', () => {
    const points = [...edges, ...uniform(-9, 9)];
    const ofSize = apply((x) => kolmo.erfcx(kolmo.abs(x)), points);
    expect(ofSize).toEqual(apply(kolmo.erfcx, points.map(Math.abs)));
  });

  test.each(['exp', 'expm1', 'log', 'log1p', 'sin', 'cos', 'tanh', 'erf', 'erfcx', 'normalQuantile'])(
    '%s is the same on constants and vectors as on scalars',
    (name) => {
      const points = [0.3, 0.9, 7.7].map(round);
      const scalars = apply(byName[name], points);
      const ofVector = apply((x) => byName[name](kolmo.mul(x, kolmo.stack(points))), [1]);
      const ofConstants = apply(() => kolmo.stack(points.map((x) => byName[name](x))), [1]);
      for (const values of [ofVector, ofConstants]) {
        expect(Math.max(...values.map((value, k) => ulps(value, scalars[k])))).toBeLessThanOrEqual(3);
      }
    },
  );
});
