import { InputError } from '@kolmo/kernel';
import * as m from '@kolmo/math';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { denseSuite, expectNear, filled, naiveProduct, triangle } from './dense-suite.js';

denseSuite('js', 'js');
denseSuite('wasm', 'wasm');

const SLOW = 120_000;
const squareOf = (lower) => m.gramSync(m.transpose(lower));

test('products of any shape match plain loops', { timeout: SLOW }, () => {
  const size = fc.integer({ min: 0, max: 90 });
  const operand = (rows, columns, transposed) =>
    transposed ? m.transpose(filled(columns, rows)) : filled(rows, columns, 1);
  fc.assert(
    fc.property(size, size, size, fc.boolean(), fc.boolean(), (rows, depth, columns, first, second) => {
      const [a, b] = [operand(rows, depth, first), operand(depth, columns, second)];
      expectNear(m.multiplySync(a, b), naiveProduct(a, b));
      expectNear(m.gramSync(a), naiveProduct(m.transpose(a), a));
    }),
    { seed: 1 },
  );
});

test('a NaN reaches its own row and column of a product, and no others', () => {
  const [a, b] = [filled(61, 45), filled(45, 39)];
  a.values[7 * 45 + 44] = NaN;
  b.values[38] = NaN;
  const { values } = m.multiplySync(a, b);
  expect(
    values.every((value, at) => Number.isNaN(value) === (Math.floor(at / 39) === 7 || at % 39 === 38)),
  ).toBe(true);
});

test('bits do not depend on the threads', { timeout: SLOW }, async () => {
  const [a, tall, lower] = [filled(703, 519), filled(60_001, 40), triangle(1101)];
  const square = squareOf(lower);
  const cases = [
    [m.multiply, m.multiplySync, a, m.transpose(a)],
    [m.gram, m.gramSync, tall],
    [m.cholesky, m.choleskySync, square],
    [m.solveCholesky, m.solveCholeskySync, lower, filled(1101, 301)],
  ];
  for (const [threaded, sync, ...operands] of cases) {
    const expected = sync(...operands);
    for (const threads of [1, 3]) expectNear(await threaded(...operands, { threads }), expected, 0);
  }
  expectNear(m.choleskySync(square), lower);
});

test('a Gram matrix of several panels matches the full product', { timeout: SLOW }, () => {
  const x = filled(530, 1101);
  expectNear(m.gramSync(x), m.multiplySync(m.transpose(x), x));
});

test('small matrices need no device', async () => {
  const device = () => expect.fail('A device was chosen.');
  const factor = await m.cholesky({ values: Float64Array.of(4, 2, 2, 10), rows: 2, columns: 2 }, { device });
  expect([...factor.values]).toEqual([2, 0, 1, 3]);
  const [lower, x] = [triangle(5), filled(5, 5)];
  const right = m.multiplySync(m.gramSync(m.transpose(lower), { device }), x, { device });
  expectNear(m.solveCholeskySync(lower, right, { device }), x);
});

test.each([0, 3, 64, 149])('Cholesky names the failed pivot %i', (pivot) => {
  for (const value of [-1, NaN, Infinity]) {
    const square = squareOf(triangle(150));
    square.values[pivot * 151] = value;
    const factor = () => m.choleskySync(square);
    expect(factor).toThrow(m.NotPositiveDefiniteError);
    expect(factor).toThrow(
      expect.objectContaining({ pivot, message: expect.stringContaining(`pivot ${pivot} `) }),
    );
  }
});

test('a signal stops a product', { timeout: SLOW }, async () => {
  const a = filled(1500, 1500);
  for (const threads of [1, 2]) {
    await expect(m.multiply(a, a, { threads, signal: AbortSignal.timeout(5) })).rejects.toThrow(/timeout/);
  }
  await expect(m.gram(filled(2, 2), { signal: AbortSignal.abort() })).rejects.toThrow(/abort/);
});

test('bad operands are named', async () => {
  const square = filled(3, 3, 1);
  await expect(m.multiply(filled(2, 3), filled(2, 3))).rejects.toThrow(
    /right must have a row for each of the 3/,
  );
  expect(() => m.gramSync({ ...square, rows: 4 })).toThrow(/9 values, which do not fill 4 rows of 3/);
  expect(() => m.gramSync([[1, 2]])).toThrow(InputError);
  expect(() => m.choleskySync(filled(2, 3))).toThrow(/must be square/);
  expect(() => m.solveTriangularSync(filled(3, 3), square)).toThrow(/diagonal entry 0/);
  expect(() => m.solveCholeskySync(square, filled(2, 1))).toThrow(/3 rows of factor, got 2/);
});

test('a large correlation matrix has the factor that cholesky gives', { timeout: SLOW }, () => {
  const size = 530;
  const values = Float64Array.from(
    { length: size ** 2 },
    (_, at) => 0.9 ** Math.abs((at % size) - Math.floor(at / size)),
  );
  const factor = { values: m.correlationFactor(values).factor, rows: size, columns: size };
  expectNear(squareOf(factor), { values, rows: size, columns: size });
  expectNear(factor, m.choleskySync({ values, rows: size, columns: size }));
});
