import { loadPolicy } from '@kolmo/control';
import { backtestHedge, deltaHedge, formulaHedge, solveHedge } from '@kolmo/control/hedging';
import { surrogateDeltaHedge, whalleyWilmottHedge } from '@kolmo/control/hedging';
import { seededUniform } from '@kolmo/math/seeded';
import { blackScholes } from '@kolmo/pricing';
import { chebyshev } from '@kolmo/surrogates';
import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';

const call = {
  model: { type: 'black-scholes', volatility: 0.2 },
  market: { spot: 100, rate: 0.05, dividendYield: 0.03 },
  product: { right: 'call', strike: 100, expiry: 0.5 },
  rebalances: 8,
  risk: { type: 'quadratic' },
};
const heston = { type: 'heston', v0: 0.04, kappa: 1, theta: 0.04, volOfVol: 2, rho: -0.7 };
const exact = (spot = 100, expiry = 0.5) =>
  blackScholes({
    right: 'call',
    strike: 100,
    volatility: 0.2,
    rate: 0.05,
    dividendYield: 0.03,
    spot,
    expiry,
  });
const run = { threads: 1, paths: 4096 };
const quick = { ...run, method: { iterations: 300, batch: 128, hidden: [8, 8] } };
const expectWithin = ({ value, standardError }, known) =>
  expect(Math.abs(value - known)).toBeLessThan(4 * standardError);

describe('the backtest', { timeout: 120_000 }, () => {
  test('is a cash account with interest, dividends and costs', async () => {
    const problem = { ...call, rebalances: 3, cost: 0.01, sold: 2 };
    const policy = formulaHedge(problem, { shares: 'S / 100 - 2 * t' });
    const prices = fc.array(fc.double({ min: 50, max: 200, noNaN: true }), { minLength: 3, maxLength: 3 });
    const property = fc.asyncProperty(prices, async (later) => {
      const [path, dt] = [[100, ...later], 0.5 / 3];
      let [cash, held] = [0, 0];
      path.forEach((price, k) => {
        cash = cash * Math.exp(0.05 * dt) + held * Math.expm1(0.03 * dt) * price;
        const wanted = k < 3 ? price / 100 - 2 * k * dt : 0;
        cash -= (wanted - held) * price + 0.01 * Math.abs(wanted - held) * price;
        held = wanted;
      });
      const { profits } = await backtestHedge(problem, policy, { history: { S: path.map((x) => 27 * x) } });
      expect(profits[0]).toBeCloseTo((cash - 2 * Math.max(path[3] - 100, 0)) * Math.exp(-0.025), 9);
    });
    await fc.assert(property, { seed: 1, numRuns: 8 });
  });

  test("finds Black-Scholes's price, with an error that halves at four times the dates", async () => {
    const policy = deltaHedge(call);
    const coarse = await backtestHedge({ ...call, rebalances: 16 }, policy, run);
    const fine = await backtestHedge({ ...call, rebalances: 64 }, policy, run);
    expectWithin(fine, exact().price);
    expect(coarse.deviation / fine.deviation).toBeCloseTo(2, 0.6);
  });

  test('gains nothing on average from a variance swap', async () => {
    const instruments = { swap: { type: 'variance-swap' } };
    const problem = { ...call, model: heston, instruments, sold: 0 };
    expectWithin(await backtestHedge(problem, formulaHedge(problem, { swap: '1 + (v > 0.02)' }), run), 0);
  });

  test('tracks a path, and replicates an average exactly', async () => {
    const problem = {
      ...call,
      market: { spot: 100, rate: 0 },
      track: { total: { start: 0, next: 'total + S' } },
      product: { payoff: 'total / 8', expiry: 0.5 },
    };
    const { value, deviation } = await backtestHedge(
      problem,
      formulaHedge(problem, { shares: '1 - t / T' }),
      run,
    );
    expect([value, deviation]).toEqual([expect.closeTo(100, 9), expect.closeTo(0, 9)]);
  });

  test('cuts a history into windows', async () => {
    const history = { S: Array.from({ length: 25 }, (_, day) => 50 * 1.01 ** day) };
    const { profits } = await backtestHedge(call, formulaHedge(call, {}), { history, every: 4 });
    const owed = 100 * (1.01 ** 8 - 1) * Math.exp(-0.025);
    expect([...profits]).toEqual(Array(5).fill(expect.closeTo(-owed, 9)));
  });
});

describe('policies', { timeout: 120_000 }, () => {
  const costly = { ...call, cost: 0.01, risk: { type: 'entropic', aversion: 0.5 } };
  let [learned, policies] = [];
  beforeAll(async () => {
    learned = await solveHedge(costly, { ...quick, method: { ...quick.method, iterations: 600, memory: 2 } });
    const surrogate = await chebyshev({ nodes: { spot: 64, expiry: 16 } }).fit({
      domain: { spot: [40, 220], expiry: [0.06, 0.5] },
      pricer: ({ spot, expiry }) => exact(spot, expiry).price,
    });
    policies = {
      learned: learned.policy,
      delta: deltaHedge(costly),
      band: whalleyWilmottHedge(costly, { aversion: 0.5 }),
      surrogate: surrogateDeltaHedge(costly, surrogate, { spot: 'S', expiry: 'T - t' }),
    };
  }, 120_000);

  test('deltas and the band have their closed forms', () => {
    const { delta, gamma } = exact(104, 0.25);
    const shares = (name, held) => policies[name].decide(0.25, { S: 104, held, profit: 0 }).shares;
    const half = Math.cbrt((1.5 * 0.01 * Math.exp(0.05 * 0.25) * 104 * gamma ** 2) / 0.5);
    expect(shares('delta', 0)).toBeCloseTo(delta, 12);
    expect(shares('surrogate', 0)).toBeCloseTo(delta, 3);
    expect([0, delta, 1].map((held) => shares('band', held))).toEqual(
      [delta - half, delta, delta + half].map((x) => expect.closeTo(x, 12)),
    );
  });

  test('a learned hedge beats the tuned band under costs of 1%', () => {
    const { advantage } = learned.baselines['whalley-wilmott'];
    expect(advantage.value).toBeGreaterThan(2 * advantage.standardError);
  });

  test.each(['learned', 'delta', 'band', 'surrogate'])(
    '%s cannot see the future, and survives a file',
    async (name) => {
      // Window j shares its prices up to date j with the last window, and then goes its own way.
      const uniform = seededUniform(1);
      const draw = () => 90 + 20 * uniform();
      const path = [100, ...Array.from({ length: 8 }, draw)];
      const S = path.flatMap((_, parting) => path.map((price, date) => (date <= parting ? price : draw())));
      const play = (policy) => backtestHedge(costly, policy, { history: { S }, every: 9 });
      const { trail, profits } = await play(policies[name]);
      trail.forEach(({ controls }, date) => {
        const width = controls.length / 9;
        const of = (window) => controls.slice(window * width, (window + 1) * width);
        for (let parting = date; parting < 8; parting++) expect(of(parting)).toEqual(of(8));
      });
      expect(new Set(profits).size).toBe(9);
      expect((await play(await loadPolicy(policies[name].toBytes()))).profits).toEqual(profits);
    },
  );

  test('training values the account as the backtest does', () => {
    expect(learned.history.at(-1) / learned.value).toBeCloseTo(1, 1.3);
  });

  test('a path outside a surrogate is refused', async () => {
    const history = { S: [100, 300, 1, 1, 1, 1, 1, 1, 1] };
    await expect(backtestHedge(costly, policies.surrogate, { history })).rejects.toThrow(/domain/);
  });
});

describe('deep hedging', { timeout: 120_000 }, () => {
  test("finds Margrabe's price with two assets", async () => {
    const problem = {
      ...call,
      model: { type: 'black-scholes', volatility: [0.2, 0.3], correlation: 0.5 },
      market: { spot: [100, 100], rate: 0.05 },
      product: { payoff: 'max(S[0] - S[1], 0)', expiry: 0.5 },
    };
    const hedge = await solveHedge(problem, quick);
    const terms = {
      right: 'call',
      spot: 100,
      strike: 100,
      rate: 0,
      expiry: 0.5,
      volatility: Math.sqrt(0.07),
    };
    expectWithin(hedge, blackScholes(terms).price);
    expect(hedge.deviation).toBeLessThan(0.3 * hedge.baselines.unhedged.deviation);
    const after = (profit) => hedge.policy.decide(0.25, { S: [100, 100], held: [0, 0], profit });
    expect(after(-1e6), 'a loss must not raise the stakes without end').toEqual(after(-1e3));
  });

  test('hedges a put far out of the money as well as delta does', async () => {
    const put = { ...call, product: { right: 'put', strike: 72, expiry: 0.25 } };
    const { deviation } = await solveHedge(put, { ...quick, baselines: {} });
    expect(deviation).toBeLessThanOrEqual((await backtestHedge(put, deltaHedge(put), run)).deviation);
  });

  test('learns what delta lacks where volatility moves with the spot, and saves both', async () => {
    const put = {
      ...call,
      model: { ...heston, volOfVol: 0.5 },
      product: { right: 'put', strike: 90, expiry: 0.5 },
    };
    const { policy, profits, baselines } = await solveHedge(put, quick);
    expect(baselines.delta.advantage.value).toBeGreaterThan(3 * baselines.delta.advantage.standardError);
    expect((await backtestHedge(put, await loadPolicy(policy.toBytes()), run)).profits).toEqual(profits);
  });

  test('gives the best baseline in place of a network that it beats', async () => {
    const untrained = { ...quick, method: { ...quick.method, iterations: 1 } };
    const found = await solveHedge({ ...call, risk: { type: 'entropic', aversion: 0.1 } }, untrained);
    const { value, policy } = found.baselines.delta;
    expect(found).toMatchObject({ value, replacedBy: 'delta', converged: false });
    expect([found.policy === policy, found.warnings[0]]).toEqual([true, expect.stringMatching(/delta/)]);
  });

  test('takes the gain from a drift out of the indifference price', async () => {
    // With normal steps, trading alone gains drift² T / (2 aversion variance), and a forward is worth the spot.
    const problem = {
      model: { state: { S: 'spot' }, drift: { S: '10' }, diffusion: { S: '20' } },
      market: { spot: 100, rate: 0 },
      product: { payoff: 'S', expiry: 1 },
      rebalances: 2,
      risk: { type: 'entropic', aversion: 0.05 },
    };
    const { value, withoutSale } = await solveHedge(problem, { ...quick, paths: 32_768 });
    expect([value, withoutSale]).toEqual([expect.closeTo(100, 0.7), expect.closeTo(-2.5, 0)]);
  });

  test('says when the price rests on a few paths', async () => {
    const problem = { ...call, sold: 100, risk: { type: 'entropic', aversion: 1 } };
    const found = await solveHedge(problem, { ...run, policy: deltaHedge(problem), baselines: {} });
    expect(found).toMatchObject({ converged: true, warnings: [expect.stringMatching(/too hopeful/)] });
  });

  test.each([
    [{ cost: 1 }, /1% is 0.01/],
    [{ product: { right: 'call', expiry: 1 } }, /right and strike/],
    [{ instruments: { swap: { type: 'variance-swap' } } }, /heston/],
    [{ track: { held: { start: 0, next: 0 } } }, /taken/],
    [{ observe: { ahead: 'shares' } }, /not known yet/],
    [{ product: { payoff: 'log(S - 100)', expiry: 1 } }, /payoff is not a finite/],
    [{ instruments: { own: { type: 'formula', price: '0' } } }, /hedges nothing/],
  ])('refuses %j', async (change, message) => {
    await expect(solveHedge({ ...call, ...change }, quick)).rejects.toThrow(message);
  });
});
