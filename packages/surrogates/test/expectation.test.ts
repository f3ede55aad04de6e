import { column, defineKernel, drawNormals, randomStream, runSync, seedParameters } from '@kolmo/kernel';
import { gaussHermite } from '@kolmo/math';
import {
  fitExpectation,
  gaussianMoments,
  regressAnytime,
  regressLater,
  regressNow,
} from '@kolmo/surrogates/expectation';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const factor = [0.5, 0, 0.3, 0.4];

/** X1 is standard normal, and X2 = X1 / 2 + factor ξ. */
function samples(rows, label) {
  const kernel = defineKernel({ outputs: { draws: drawNormals(randomStream(), 4)[0] } });
  const { draws } = runSync(kernel, { rows, parameters: seedParameters(1) }).outputs;
  const [now, mean, later, values] = [[], [], [], []];
  for (let row = 0; row < rows; row++) {
    const [a, b, u, v] = draws.subarray(4 * row);
    now.push(a, b);
    mean.push(a / 2, b / 2);
    later.push(a / 2 + 0.5 * u, b / 2 + 0.3 * u + 0.4 * v);
    values.push(label(later.slice(-2), [a, b]));
  }
  return { now, mean, factor, later, values };
}

const step = { now: [1, -0.4], mean: [0.5, -0.2], factor };
// For y = p² q, with variances 0.25 and covariance 0.15.
const exact = { value: [0.05], gradient: [0.1, 0.5], hessian: [-0.4, 1, 1, 0] };
const cubic = ([p, q]) => p * p * q;

function expectWithin(found, wanted, tolerance) {
  for (const name of Object.keys(wanted))
    wanted[name].forEach((entry, k) => expect(Math.abs(found[name][k] - entry)).toBeLessThan(tolerance));
}

test('regress later integrates a polynomial exactly, with both Malliavin weights', async () => {
  const { later, values } = samples(40, cubic);
  const fit = await fitExpectation(regressLater({ dimension: 2 }), { later, values });
  expectWithin(await fit.at(step, { order: 2 }), exact, 1e-10);
});

test('regress anytime takes labels that depend on both dates', async () => {
  const table = samples(200, (later, [a]) => (1 + a) * cubic(later));
  const fit = await fitExpectation(regressAnytime({ dimension: 2, nowDegree: 1 }), table);
  expectWithin(await fit.at(step, { order: 1 }), { value: [0.1], gradient: [0.2, 1] }, 1e-9);
});

test('regress now finds the same expectations through noisy weights', async () => {
  const rows = 200_000;
  const fit = await fitExpectation(regressNow({ dimension: 2, order: 2 }), samples(rows, cubic));
  // Weighted labels have a deviation of about 10, and the point's leverage is about 4 / rows.
  expectWithin(await fit.at(step, { order: 2 }), exact, 4 * 10 * Math.sqrt(4 / rows));
}, 30_000);

test('a fit is truncated just when the least eigenvalue of its Legendre Gram matrix is under the threshold', async () => {
  // On ±0.2, the orthonormal 1 and √3 x have mean squares 1 and 0.12.
  const table = { later: [-0.2, 0.2], values: [1, 2] };
  const fit = (threshold) => fitExpectation(regressLater({ dimension: 1, degree: 1, threshold }), table);
  expect(await fit(0.119)).toBeDefined();
  expect(await fit(0.121)).toBeUndefined();
  expect(await fitExpectation(regressLater({ dimension: 1 }), table)).toBeUndefined();
});

test('Gaussian moments agree with quadrature', () => {
  const [m, s] = [column('m'), column('s')];
  const moment = gaussianMoments([m], [[s]]);
  const kernel = defineKernel({ outputs: { seventh: moment([7]) } });
  const { nodes, weights } = gaussHermite(4);
  const number = fc.double({ min: 0, max: 2, noNaN: true });
  fc.assert(
    fc.property(number, number, (mean, deviation) => {
      const { seventh } = runSync(kernel, { rows: 1, columns: { m: mean, s: deviation ** 2 } }).outputs;
      const integral = nodes.reduce(
        (total, node, k) => total + weights[k] * (mean + deviation * node) ** 7,
        0,
      );
      expect(seventh[0]).toBeCloseTo(integral, 7);
    }),
    { seed: 1 },
  );
});

test('a basis past the limit is refused before it is built', () => {
  expect(() => regressLater({ dimension: 50, degree: 6 })).toThrow(/degree gives \d+ terms/);
});
