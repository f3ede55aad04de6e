import { black, blackScholes, monteCarlo, price } from '@kolmo/pricing';
import { defineModel } from '@kolmo/sde';
import { describe, expect, test, vi } from 'vitest';
import { expectGreeks } from './within.js';

vi.setConfig({ testTimeout: 60_000 });

const market = { spot: 100, rate: 0.05, dividendYield: 0.02 };
const lognormal = { type: 'black-scholes', volatility: 0.25 };
const heston = { type: 'heston', v0: 0.04, kappa: 1.5, theta: 0.04, volOfVol: 0.5, rho: -0.7 };
const terms = { right: 'call', strike: 105, expiry: 1 };
const call = { type: 'european', ...terms };
const digital = { type: 'digital', ...terms };

/** Differences of a closed form in each of its named inputs. */
function slopesOf(value, at, h = 1e-5) {
  const moved = (name, shift) => value({ ...at, [name]: at[name] + shift });
  return Object.fromEntries(
    Object.keys(at).map((name) => [name, (moved(name, h) - moved(name, -h)) / (2 * h)]),
  );
}

function greeksOf(value, at) {
  const { spot, volatility, expiry, rate, dividendYield } = slopesOf(value, at);
  const [up, down] = [0.01, -0.01].map((shift) => value({ ...at, spot: at.spot + shift }));
  const gamma = (up + down - 2 * value(at)) / 1e-4;
  return { delta: spot, gamma, vega: volatility, theta: -expiry, rho: rate, dividendYield };
}

describe('in the Black-Scholes model', () => {
  const curved = {
    spot: 100,
    rate: { times: [0.2, 2], rates: [0, 0.09] },
    dividendYield: { times: [0, 3], rates: [0.06, 0] },
  };
  test.each([
    [call, market],
    [call, curved],
    [{ ...call, right: 'put', strike: 100, expiry: 1 / 365 }, market],
    [digital, market],
    [{ ...digital, right: 'put', strike: 80, cash: 10 }, curved],
  ])('match the closed form: %j in %j', async (product, where) => {
    const request = { model: lognormal, market: where, product, greeks: true };
    const [simulated, exact] = [await monteCarlo(request), await price(request)];
    expectGreeks(simulated, exact.greeks);
    expect(simulated.greekErrors.delta).toBeLessThan(0.03 * Math.abs(exact.greeks.delta));
  });

  test.each(['S > 105', 'max(S - 105, 0) > 0', 'min(floor(S / 105), 1)'])(
    'see the jump in %s',
    async (payoff) => {
      const request = { model: lognormal, market, greeks: true };
      const simulated = await monteCarlo({ ...request, product: { type: 'european', expiry: 1, payoff } });
      expectGreeks(simulated, (await price({ ...request, product: digital })).greeks);
    },
  );

  test.each([90, 99])('match the reflection formula for a barrier at %d', async (barrier) => {
    const value = (at) => {
      const plain = (spot) => blackScholes({ ...terms, ...at, spot }).price;
      const power = (2 * (at.rate - at.dividendYield)) / at.volatility ** 2 - 1;
      return plain(at.spot) - (barrier / at.spot) ** power * plain(barrier ** 2 / at.spot);
    };
    const product = { ...call, type: 'barrier', barrier, barrierType: 'down-and-out' };
    const simulated = await monteCarlo({ model: lognormal, market, product, greeks: true });
    expectGreeks(simulated, greeksOf(value, { ...market, volatility: 0.25, expiry: 1 }));
  });

  test('see a barrier that is watched on one date', async () => {
    const value = (at) => {
      const above = { ...terms, ...at, strike: 120 };
      return (
        blackScholes({ ...terms, ...at }).price -
        blackScholes(above).price -
        blackScholes({ ...above, cash: 15 }).price
      );
    };
    const product = { ...call, type: 'barrier', barrier: 120, barrierType: 'up-and-out', monitoring: 1 };
    const simulated = await monteCarlo({ model: lognormal, market, product, greeks: true });
    expectGreeks(simulated, greeksOf(value, { ...market, volatility: 0.25, expiry: 1 }));
  });

  test('match the closed form of a geometric Asian call', async () => {
    const value = ({ spot, rate, dividendYield, volatility, expiry }) => {
      const times = [0.75, 0.5, 0.25, 0].map((before) => expiry - before);
      const variance = (volatility ** 2 * times.reduce((all, time, i) => all + time * (7 - 2 * i), 0)) / 16;
      const mean = (rate - dividendYield - volatility ** 2 / 2) * (expiry - 0.375);
      const forward = spot * Math.exp(mean + variance / 2);
      return Math.exp(-rate * expiry) * black({ ...terms, forward, volatility: Math.sqrt(variance) }).price;
    };
    const product = { type: 'path', expiry: 1, fixings: 4, payoff: 'max(exp(average(log(S))) - 105, 0)' };
    const simulated = await monteCarlo({ model: lognormal, market, product, greeks: true });
    expectGreeks(simulated, greeksOf(value, { ...market, volatility: 0.25, expiry: 1 }));
  });

  test('are those of the payoff at expiry', async () => {
    const product = { ...call, strike: 90, expiry: 0 };
    const { greeks, notes } = await monteCarlo({ model: lognormal, market, product, greeks: true });
    expect(greeks).toMatchObject({ delta: 1, gamma: expect.closeTo(0, 6), vega: 0, rho: 0 });
    expect(notes[0]).toMatch(/theta/);
  });
});

describe('with several assets', () => {
  const at = { first: 100, last: 95, sigmaFirst: 0.2, sigmaLast: 0.3, correlation: 0.4 };
  const matrix = [
    [1, -0.2, 0.4],
    [-0.2, 1, 0.5],
    [0.4, 0.5, 1],
  ];
  test.each([
    ['max(S[0] - S[2], 0)', undefined, 0.4],
    ['max(S[0] - S[2], 0)', undefined, matrix],
    ['S[0] > S[2] ? S[2] : 0', 1, matrix],
  ])("%s has Margrabe's Greeks", async (payoff, cash, correlation) => {
    const value = ({ first, last, sigmaFirst: a, sigmaLast: b, correlation: rho }) => {
      const volatility = Math.sqrt(a * a + b * b - 2 * rho * a * b);
      return last * black({ ...terms, forward: first / last, strike: 1, volatility, cash }).price;
    };
    const slopes = slopesOf(value, at);
    const simulated = await monteCarlo({
      model: { type: 'black-scholes', volatility: [0.2, 0.1, 0.3], correlation },
      market: { spot: [100, 50, 95], rate: 0.03 },
      product: { type: 'european', expiry: 1, payoff },
      greeks: true,
    });
    const pair = slopes.correlation;
    expectGreeks(simulated, {
      delta: [slopes.first, 0, slopes.last],
      vega: [slopes.sigmaFirst, 0, slopes.sigmaLast],
      dividendYield: [-100 * slopes.first, 0, -95 * slopes.last],
      rho: 0,
      parameters: {
        correlation:
          correlation === matrix
            ? [
                [0, 0, pair],
                [0, 0, 0],
                [pair, 0, 0],
              ]
            : pair,
      },
    });
  });

  test.each([-1, 1])('the sensitivity to a correlation of %d is the one-sided one', async (correlation) => {
    const volatility = Math.sqrt(0.01 + 0.16 - 0.08 * correlation);
    const { vega } = black({ ...terms, forward: 100, volatility });
    const simulated = await monteCarlo({
      model: { type: 'black-scholes', volatility: [0.1, 0.4], correlation },
      market: { spot: [100, 105], rate: 0 },
      product: { type: 'european', expiry: 1, payoff: 'max(S[0] - S[1], 0)' },
      greeks: ['parameters'],
    });
    expectGreeks(simulated, { parameters: { correlation: (-0.04 / volatility) * vega } });
  });

  test('only the chosen Greeks come back, and dear ones only when named', async () => {
    const request = {
      model: { ...lognormal, correlation: 0.3 },
      market: { spot: Array(70).fill(100), rate: 0 },
      product: call,
      paths: 200,
    };
    expect(Object.keys((await monteCarlo({ ...request, greeks: ['vega'] })).greeks)).toEqual(['vega']);
    const { greeks, notes } = await monteCarlo({ ...request, greeks: true });
    expect(greeks.delta).toHaveLength(70);
    expect(notes).toEqual([expect.stringMatching(/gamma is left out.*Name "gamma"/)]);
  });
});

describe("in Heston's model", () => {
  test.each([
    [heston, 32],
    [{ ...heston, v0: 0.09, kappa: 13, theta: 0.075, volOfVol: 4, rho: -0.6 }, 64],
    [{ ...heston, kappa: 0.5, volOfVol: 1, rho: -0.9 }, 32],
    [{ ...heston, volOfVol: 0 }, 16],
    [{ ...heston, rho: -1 }, 32],
  ])('match the Fourier ones: %j', async (model, steps) => {
    const request = { model, market, product: { ...call, strike: 100 }, greeks: true };
    const [simulated, exact] = [await monteCarlo({ ...request, steps, paths: 40_000 }), await price(request)];
    expectGreeks(simulated, exact.greeks);
    expect(simulated.greekErrors.vega).toBeLessThan(0.2 * exact.greeks.vega);
  });

  test("match a digital's where the density has a sharp peak", async () => {
    const request = {
      model: { ...heston, kappa: 0.5, volOfVol: 1, rho: -0.9 },
      market,
      greeks: ['delta', 'gamma'],
    };
    const [low, high] = await Promise.all(
      [106.99, 107.01].map(
        async (strike) => (await price({ ...request, product: { ...call, strike } })).greeks,
      ),
    );
    const simulated = await monteCarlo({ ...request, product: { ...digital, strike: 107 }, steps: 64 });
    expectGreeks(simulated, {
      delta: (low.delta - high.delta) / 0.02,
      gamma: (low.gamma - high.gamma) / 0.02,
    });
  });

  test('match them when the model is typed as formulas', async () => {
    const model = defineModel({
      parameters: { v0: 0.04, kappa: 1.5, theta: 0.04, xi: 0.5 },
      state: { S: 'spot', v: 'v0' },
      drift: { S: '(r - q) * S', v: 'kappa * (theta - max(v, 0))' },
      diffusion: { S: 'sqrt(max(v, 0)) * S', v: 'xi * sqrt(max(v, 0))' },
      correlation: -0.7,
    });
    const request = { market, product: call, greeks: true };
    const { parameters, ...greeks } = (await price({ ...request, model: heston })).greeks;
    const { volOfVol: xi, rho: correlation, ...same } = parameters;
    const simulated = await monteCarlo({ ...request, model, steps: 100, paths: 40_000 });
    expectGreeks(simulated, { ...greeks, parameters: { ...same, xi, correlation } });
  });
});
