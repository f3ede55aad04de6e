import * as kolmo from '@kolmo/kernel';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

const { column, complex, concat, cumsum, defineKernel, polynomial, prod, runSync, sort, stack } = kolmo;

function compile(value, device = 'wasm') {
  const kernel = defineKernel({ outputs: { value } });
  return (columns, rows = 1) => [...runSync(kernel, { rows, columns }, { device }).outputs.value];
}

describe.each(['js', 'wasm'])('vectors on %s', (device) => {
  test.each([1, 2, 3, 5, 6, 7, 8, 11])('sort orders every vector of %d zeros and ones', (length) => {
    // A comparison network that sorts these sorts everything.
    const rows = Array.from({ length: 2 ** length }, (_, row) =>
      Array.from({ length }, (_, k) => (row >> k) & 1),
    );
    const sorted = compile(sort(column('x', length)), device)({ x: rows.flat() }, rows.length);
    expect(sorted).toEqual(rows.flatMap((row) => row.toSorted()));
  });

  test.each([17, 100])('sort orders %d numbers of any size', (length) => {
    const run = compile(sort(column('x', length)), device);
    const vectors = fc.array(fc.double({ noNaN: true }), { minLength: length, maxLength: length });
    const isSorted = (x) => {
      const expected = Float64Array.from(x).sort();
      return run({ x }).every((value, k) => value === expected[k]);
    };
    fc.assert(fc.property(vectors, isSorted), { seed: 1, numRuns: 20 });
  });

  test.each([0, 2, 4])('sort does not hide a NaN at position %d', (position) => {
    const x = [5, 1, 4, 2, 3].with(position, NaN);
    expect(compile(sort(column('x', 5)), device)({ x })).toEqual(x.map(() => NaN));
  });

  test('cumsum, prod, concat and polynomial', () => {
    const x = column('x', 4);
    const joined = concat(cumsum(x), prod(x), 7, polynomial(x, [1, 0, 2]));
    expect(compile(joined, device)({ x: [1, -2, 3, 4] })).toEqual([1, -1, 2, 6, -24, 7, 3, 9, 19, 33]);
  });
});

test.each([sort, cumsum, prod])('the graph of %o does not grow with the length', (operation) => {
  const size = (length) => defineKernel({ outputs: { y: operation(column('x', length)) } }).nodes.length;
  expect(size(5000)).toBe(size(50));
});

test('derivatives pass through sort, ties included, and through prod with a zero', () => {
  const x = column('x', 5);
  const slopes = (value, at) => compile(kolmo.gradient(value, x).gradient)({ x: at });
  const ranked = kolmo.dot(sort(x), stack([1, 2, 3, 4, 5]));
  expect(slopes(ranked, [9, 7, 8, 0, 1])).toEqual([5, 3, 4, 1, 2]);
  expect(slopes(ranked, [2, 1, 2, 2, 1]).toSorted()).toEqual([1, 2, 3, 4, 5]);
  expect(slopes(prod(x), [2, 0, 3, 1, 1])).toEqual([0, 6, 0, 0, 0]);
  expect(slopes(kolmo.sum(cumsum(x)), [2, 0, 3, 1, 1])).toEqual([5, 4, 3, 2, 1]);
});

describe('complex numbers', () => {
  const z = complex.of(column('re'), column('im'));
  const at = ({ re, im }) => {
    const run = compile(stack([re, im]));
    return (x, y) => run({ re: x, im: y });
  };
  const relativeMiss = ([a, b], [c, d]) => Math.hypot(a - c, b - d) / Math.hypot(c, d);

  test.each([
    ['product', complex.mul(z, complex.of(1, -2), 2), [3, 4], [22, -4]],
    ['quotient', complex.div(complex.of(11, -2), z), [3, 4], [1, -2]],
    ['quotient by a real', complex.div(z, 2), [3, 4], [1.5, 2]],
    ['square', complex.square(z), [3, 4], [-7, 24]],
    ['sum', complex.sub(complex.add(z, complex.conj(z), complex.abs(z)), complex.neg(z)), [3, 4], [14, 4]],
    ['exp', complex.exp(z), [Math.LN2, Math.PI / 6], [Math.sqrt(3), 1]],
    ['log', complex.log(z), [-1, -1], [Math.LN2 / 2, -0.75 * Math.PI]],
    ['sqrt on the right', complex.sqrt(z), [3, -4], [2, -1]],
    ['sqrt on the left', complex.sqrt(z), [-3, -4], [1, -2]],
    ['sqrt on the cut', complex.sqrt(z), [-4, 0], [0, 2]],
    ['expm1 near 0', complex.expm1(z), [1e-10, 2e-10], [1e-10 - 1.5e-20, 2e-10 + 2e-20]],
    ['log1p near 0', complex.log1p(z), [1e-10, 2e-10], [1e-10 + 1.5e-20, 2e-10 - 2e-20]],
    ['log1p very near 0', complex.log1p(z), [1e-30, -2e-30], [1e-30, -2e-30]],
    ['log1p near -1', complex.log1p(z), [-1, 1e-12], [Math.log(1e-12), Math.PI / 2]],
  ])('%s', (_name, value, point, expected) => {
    expect(relativeMiss(at(value)(...point), expected)).toBeLessThan(1e-15);
  });

  test.each([
    ['sqrt', complex.sqrt(z), complex.div(0.5, complex.sqrt(z))],
    ['log', complex.log(z), complex.div(1, z)],
    ['log1p', complex.log1p(z), complex.div(1, complex.add(z, 1))],
    ['expm1', complex.expm1(z), complex.exp(z)],
  ])('%s has its derivative, on the axes too', (_name, value, slope) => {
    const alongRe = kolmo.derivative(value, z.re);
    const alongIm = complex.mul(kolmo.derivative(value, z.im), complex.of(0, -1));
    const [expected, ...actual] = [slope, alongRe, alongIm].map(at);
    for (const point of [
      [2, 0],
      [0, 2],
      [0, -2],
      [-3, 1],
      [-3, -1],
      [1e-9, 0],
      [0.1, 0.1],
    ]) {
      for (const each of actual) expect(relativeMiss(each(...point), expected(...point))).toBeLessThan(1e-14);
    }
  });

  test('small parts and zeros survive', () => {
    expect(at(complex.sqrt(z))(-4, 1e-20)).toEqual([2.5e-21, 2]);
    expect(at(complex.sqrt(z))(0, 0)).toEqual([0, 0]);
    expect(at(complex.exp(z))(-1e4, 1e12)).toEqual([0, 0]);
  });

  test.each([
    ['exp undoes log', complex.exp(complex.log(z))],
    ['expm1 undoes log1p', complex.expm1(complex.log1p(z))],
    ['square undoes sqrt', complex.square(complex.sqrt(z))],
  ])('%s', (_name, value) => {
    const run = at(value);
    const returns = (power, turn) => {
      const point = [Math.cos(turn), Math.sin(turn)].map((part) => part * 2 ** (power / 10));
      return relativeMiss(run(...point), point) < 1e-14;
    };
    fc.assert(fc.property(fc.integer({ min: -300, max: 100 }), fc.nat(1000), returns), {
      seed: 1,
      numRuns: 500,
    });
  });
});
