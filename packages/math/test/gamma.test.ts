import { gammaAtNormal, gammaTails, logGamma, noncentralChiSquare } from '@kolmo/math';
import { expect, test } from 'vitest';

const normalTail = (z) => gammaTails(0.5, (z * z) / 2).upper / 2;

test('the gamma function gives factorials and the root of pi', () => {
  expect(logGamma(0.5)).toBeCloseTo(Math.log(Math.PI) / 2, 13);
  expect(logGamma(21)).toBeCloseTo(Math.log(2432902008176640000), 13);
});

test('gamma tails keep their relative accuracy', () => {
  expect(normalTail(1.959963984540054)).toBeCloseTo(0.025, 14);
  expect(gammaTails(2, 300).upper / (301 * Math.exp(-300))).toBeCloseTo(1, 12);
  expect(gammaTails(1, 1e-20).lower / 1e-20).toBeCloseTo(1, 12);
});

test.each([-3000, 0, 2, 4000])(
  'the series and the expansion for large shapes meet at a distance of %d',
  (gap) => {
    const [below, above] = [1e6, 1e6 + 1e-9].map((shape) => gammaTails(shape, 1e6 + gap).lower);
    expect(above).toBeCloseTo(below, 11);
  },
);

test.each([-7, -1, 0.5, 7])('an exponential quantile at the normal %d is a logarithm', (z) => {
  const expected = z > 0 ? -Math.log(normalTail(z)) : -Math.log1p(-normalTail(z));
  expect(gammaAtNormal(1, z) / expected).toBeCloseTo(1, 12);
});

test.each([2, 30, 1e4])('a noncentral chi-square of one degree is a squared normal of mean %d', (mean) => {
  const { lower, upper } = noncentralChiSquare((mean + 1) ** 2, 1, mean ** 2);
  expect(upper).toBeCloseTo(normalTail(1) + normalTail(2 * mean + 1), 11);
  expect(lower + upper).toBeCloseTo(1, 12);
});
