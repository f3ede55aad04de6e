import { add, broadcast, column, defineKernel, div, intParameter, loop, mul } from '@kolmo/kernel';
import { parameter, run, runSync, seedParameters, sqrt, stack } from '@kolmo/kernel';
import { gammaAtNormal, gammaTails } from '@kolmo/math';
import { defineModel, simulate, streamPaths } from '@kolmo/sde';
import { gammaAt, gammaValues, largeGammaAt, poissonAt } from '@kolmo/sde/engine';
import { processOf, pseudoRandom, timeGrid, walk } from '@kolmo/sde/engine';
import { describe, expect, test, vi } from 'vitest';
import { meanOf } from './statistics.js';

vi.setConfig({ testTimeout: 60_000 });

/** Each draw is the scaled sum of `merged` finer ones, so that all grids follow one Brownian path. */
const sharedNoise = (count, use) => {
  const fine = pseudoRandom(count, use);
  const merged = intParameter('merged');
  return {
    initial: fine.initial,
    draw(state, index) {
      const end = loop({
        count: merged,
        state: { state, total: broadcast(0, count) },
        step(before, k) {
          const drawn = fine.draw(before.state, add(mul(index, merged), k));
          return { state: drawn.state, total: add(before.total, drawn.normals) };
        },
      });
      return { normals: div(end.total, sqrt(merged)), state: end.state };
    },
  };
};

const FINEST = 256;
const COUNTS = [4, 8, 16, 32];

/** The states at time 1 on each of `COUNTS` steps, and on the finest grid. */
async function finalStates(model, scheme, paths = 4000) {
  const process = processOf({ model, market: { spot: 1, rate: 0.05 }, scheme });
  const { last } = walk(process, { start: () => ({}), observe: () => ({}) }, { noise: sharedNoise });
  const kernel = defineKernel({ outputs: last.variables });
  const on = async (steps) => {
    const parameters = {
      ...process.values(timeGrid([1], steps)),
      ...seedParameters(1),
      merged: FINEST / steps,
    };
    return (await run(kernel, { rows: paths, parameters })).outputs;
  };
  return { coarse: await Promise.all(COUNTS.map(on)), fine: await on(FINEST) };
}

const orderOf = (errors) => Math.log2(errors[0] / errors.at(-1)) / (errors.length - 1);

function expectOrder(errors, order) {
  expect(Math.abs(orderOf(errors) - order), `errors ${errors.join(', ')}`).toBeLessThan(0.17);
}

const distance = (found, truth) => meanOf(found.map((x, p) => Math.abs(x - truth[p])));

describe('orders of convergence', () => {
  // S = sinh(asinh(1) + W + t) solves it, and W is the second state's path.
  const solvable = defineModel({
    state: { S: 'spot', W: 0 },
    drift: { S: '0.125 * S + 0.25 * sqrt(1 + S^2)' },
    diffusion: { S: '0.5 * sqrt(1 + S^2)', W: 1 },
    correlation: 1,
  });
  test.each([
    ['euler', 0.5],
    ['milstein', 1],
  ])('%s has strong order %d and weak order 1 against the solution', async (scheme, order) => {
    const { coarse, fine } = await finalStates(solvable, scheme, 20_000);
    const truth = fine.W.map((W) => Math.sinh(Math.asinh(1) + 0.5 * W + 0.25));
    expectOrder(
      coarse.map(({ S }) => distance(S, truth)),
      order,
    );
    expectOrder(
      coarse.map(({ S }) => Math.abs(meanOf(S) - meanOf(truth))),
      1,
    );
  });

  test.each([
    ['euler', 0.5, { type: 'local-volatility', volatility: '0.1 + 0.6 / (1 + S^2)' }],
    ['milstein', 1, { type: 'local-volatility', volatility: '0.1 + 0.6 / (1 + S^2)' }],
    ['milstein', 1, { type: 'cev', volatility: 0.3, beta: 0.6 }],
    ['qe', 1, { type: 'cir', kappa: 1, theta: 0.5, volatility: 0.4 }],
  ])('%s has strong order %d against a fine grid under %j', async (scheme, order, model) => {
    const { coarse, fine } = await finalStates(model, scheme);
    expectOrder(
      coarse.map(({ S }) => distance(S, fine.S)),
      order,
    );
  });
});

describe('draws', () => {
  const z = Float64Array.from({ length: 261 }, (_, k) => (k - 130) / 20);

  test('a gamma draw is the quantile at its normal', () => {
    const [normal, given] = [column('z'), parameter('shape')];
    const outputs = {
      boosted: gammaAt(stack([normal, 0, 0]), given),
      large: largeGammaAt(normal, add(given, 0.5)),
    };
    const kernel = defineKernel({ outputs });
    for (const shape of [1e-6, 0.3, 2, 50, 1e5]) {
      const parameters = { shape, ...gammaValues() };
      const { boosted, large } = runSync(kernel, { rows: z.length, parameters, columns: { z } }).outputs;
      for (const [found, more] of [
        [boosted, 1],
        [large, 0.5],
      ]) {
        const errors = found.map((value, k) => Math.abs(value / gammaAtNormal(shape + more, z[k]) - 1));
        expect(Math.max(...errors)).toBeLessThan(1e-7);
      }
    }
  });

  test('a Poisson draw is the quantile at its normal', () => {
    const kernel = defineKernel({ outputs: { n: poissonAt(column('z'), parameter('mean')) } });
    for (const mean of [0, 1e-4, 0.5, 7, 63, 65, 3000]) {
      const { n } = runSync(kernel, { rows: z.length, parameters: { mean }, columns: { z } }).outputs;
      const above = (count) => (count < 0 ? 1 : gammaTails(count + 1, mean).lower);
      n.forEach((count, k) => {
        const tails = gammaTails(0.5, z[k] ** 2 / 2);
        const rank = z[k] > 0 ? tails.upper / 2 : 1 - tails.upper / 2;
        const slack = mean > 64 ? 1e-6 : 1e-14;
        expect(above(count) - slack < rank && rank < above(count - 1) + slack, `${mean} at ${z[k]}`).toBe(
          true,
        );
      });
    }
  });
});

test('streamed blocks hold the paths that simulate returns', async () => {
  const model = { type: 'merton', volatility: 0.2, jumpIntensity: 3, jumpMean: -0.1, jumpVol: 0.2 };
  const request = { model, market: { spot: 100, rate: 0.02 }, times: [0.5, 1], paths: 1000, firstPath: 7 };
  const [streamed, starts, progress] = [[], [], []];
  for await (const block of streamPaths({
    ...request,
    blockSize: 301,
    onProgress: (x) => progress.push(x),
  })) {
    streamed.push(...block.values.S);
    starts.push(block.firstPath);
  }
  expect(starts).toEqual([7, 308, 609, 910]);
  expect(progress.at(-1)).toBe(1);
  expect(streamed).toEqual([...(await simulate(request)).values.S]);
});
