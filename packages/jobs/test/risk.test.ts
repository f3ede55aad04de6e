import { riskReport } from '@kolmo/jobs/report';
import { contributionTable, describeRisk, riskJob } from '@kolmo/jobs/risk';
import { trainJob } from '@kolmo/jobs/train';
import { blackScholes, price } from '@kolmo/pricing';
import { chebyshev } from '@kolmo/surrogates';
import { describe, expect, test } from 'vitest';

const ONE = { threads: 1 };
const market = { rate: 0.03 };
const underlyings = {
  ACME: { spot: 100, volatility: 0.25, dividendYield: 0.01 },
  BOLT: { spot: 40, volatility: 0.3 },
};
const SHOCKS = { spot: 'relative', volatility: 'absolute', rate: 'absolute' };

function risk(trades, moves, job = {}, files = {}) {
  const scenarios = { file: 'moves.csv', shocks: SHOCKS, ...job.scenarios };
  const whole = { market, underlyings, trades: 'trades.csv', horizon: 0.1, ...job, scenarios };
  return riskJob(
    whole,
    { read: (name) => ({ 'trades.csv': trades, 'moves.csv': moves, ...files })[name] },
    ONE,
  );
}

/** What one unit is worth at the horizon, in one scenario. */
async function later(trades, moves, job) {
  const { contributions, failures } = await risk(trades, moves, job);
  expect(failures).toEqual([]);
  return contributions.map((one) => one.presentValue - one.valueAtRisk);
}

const acme = async (product, spot, more = {}) =>
  (
    await price({
      market: { spot, rate: more.rate ?? 0.03, dividendYield: 0.01, dividends: more.dividends },
      model: { type: 'black-scholes', volatility: more.volatility ?? 0.25 },
      product,
      ...ONE,
    })
  ).price;

describe('a trade at the horizon', { timeout: 60_000 }, () => {
  const call = { right: 'call', strike: 100, expiry: 0.9 };

  test('has the price of the moved market, and the time that is left', async () => {
    const trades = `Underlying,Type,Strike,Expiry,Barrier,Rebate,Vol,Qty
      ACME,European call,100,1,,,,1
      ACME,Digital call,100,1,,,,1
      ACME,Up-and-out call,100,1,130,2,,1
      ACME,Down-and-in call,100,1,85,,,1
      ACME,American put,100,1,,,,1
      ACME,Lookback call,100,1,,,,1
      ACME,European call,100,1,,,0.4,1
      ACME,Stock,,,,,,1`;
    const moved = { rate: 0.035, volatility: 0.27 };
    const known = [
      { type: 'european', ...call },
      { type: 'digital', ...call },
      { type: 'barrier', ...call, barrierType: 'up-and-out', barrier: 130, rebate: 2 },
      { type: 'barrier', ...call, barrierType: 'down-and-in', barrier: 85 },
      { type: 'american', ...call, right: 'put' },
      { type: 'lookback', ...call, extreme: 100 },
    ].map((product) => acme(product, 94, moved));
    const all = [
      ...(await Promise.all(known)),
      await acme({ type: 'european', ...call }, 94, { ...moved, volatility: 0.42 }),
      94,
    ];
    const found = await later(trades, 'ACME,acme vol,Rate (bp)\n-6%,0.02,50');
    all.forEach((value, k) => expect(found[k]).toBeCloseTo(value, 9));
  });

  test('is knocked out or in by a move to its barrier, and stays so if it is hit today', async () => {
    const trades = `Type,Strike,Expiry,Barrier,Rebate,Rebate at,Monitoring
      Down-and-out call,100,1,90,3,hit,
      Down-and-in call,100,1,90,,,
      Down-and-out call,100,1,90,,,12
      Up-and-out call,80,1,99,3,hit,`;
    const found = await later(trades, 'ACME\n-0.1', { underlyings: { ACME: underlyings.ACME } });
    [3, await acme({ type: 'european', ...call }, 90), 0, 3].forEach((value, k) =>
      expect(found[k]).toBeCloseTo(value, 9),
    );
  });

  test("takes the scenario's price for what falls due on the way", async () => {
    const trades = `Underlying,Type,Strike,Expiry,Fixings,Average,Dividends
      ACME,European call,100,0.05,,,
      ACME,American put,120,0.05,,,
      ACME,Asian call,100,1,0; 0.05; 1,geometric,
      ACME,Asian call,100,0.08,4,geometric,
      ACME,European call,100,0.05,,,"[{""time"": 0.02, ""amount"": 2}]"`;
    const asian = { type: 'asian', ...call, average: 'geometric', fixings: [0.9], pastFixings: [100, 110] };
    const found = await later(trades, 'ACME\n0.1');
    [10, 10, await acme(asian, 110), 10, 8].forEach((value, k) => expect(found[k]).toBeCloseTo(value, 4));
  });

  test('moves each asset of a basket, and the curve of a bond', async () => {
    const trades =
      'Underlying,Type,Strike,Maturity,Correlation\nACME; BOLT,Spread call,0,1,0.5\n,Zero bond,,5,';
    const [spread, bond] = await later(trades, 'ACME,BOLT,BOLT vol,rate\n-0.5,0.25,0.1,0.01');
    const volatility = Math.sqrt(0.25 ** 2 + 0.4 ** 2 - 0.25 * 0.4);
    const margrabe = {
      right: 'call',
      spot: 50,
      strike: 50,
      expiry: 0.9,
      rate: 0,
      dividendYield: 0.01,
      volatility,
    };
    expect(spread).toBeCloseTo(blackScholes(margrabe).price, 8);
    expect(bond).toBeCloseTo(Math.exp(-0.04 * 4.9), 12);
  });

  test('keeps its strike at the money, and earns its carry, if it is on rates', async () => {
    const trades = `Type,Side,Strike,Expiry,Tenor
      Swap,Payer,ATM,,2
      Swaption,Payer,ATM,1,1
      Swaption,Payer,ATM,0.05,1
      Swaption,Receiver,ATM,0.05,1`;
    // A lone underlying does not become that of a rate product.
    const job = { underlyings: { ACME: underlyings.ACME }, model: { type: 'bachelier', volatility: 0.008 } };
    const [swap, swaption, exercised, lapsed] = await later(trades, 'rate\n0.01', job);
    const [par, bond] = [Math.expm1(0.03), (time) => Math.exp(-0.04 * (time - 0.1))];
    expect(swap).toBeCloseTo(bond(0) - par * bond(1) - (1 + par) * bond(2), 12);
    const product = { type: 'swaption', side: 'payer', strike: par, expiry: 0.9, tenor: 1 };
    expect(swaption).toBeCloseTo(
      (await price({ market: { rate: 0.04 }, model: job.model, product })).price,
      12,
    );
    expect(exercised).toBeCloseTo(bond(0.05) - (1 + par) * bond(1.05), 12);
    expect(lapsed).toBe(0);
    await expect(risk(trades, 'ACME\n0.01', job)).rejects.toThrow(/no shocks for "rate"/);
  });

  test('has the closed form of a rate product that was to be simulated', async () => {
    const job = { model: { type: 'hull-white', a: 0.05, sigma: 0.01 } };
    const trades =
      'Type,Side,Strike,Expiry,Tenor,Method,Paths\nSwaption,Payer,0.03,1,2,monte-carlo,64\nSwaption,Payer,0.03,1,2,,';
    const [simulated, exact] = (await risk(trades, 'rate\n0.01', job)).contributions;
    expect(simulated).toMatchObject({ presentValue: exact.presentValue, valueAtRisk: exact.valueAtRisk });
  });

  test('is a Bermudan swaption that is nearer its dates, or has been exercised', async () => {
    const method = { type: 'regression', trainingPaths: 2000, paths: 20_000, upperBound: false };
    const job = { model: { type: 'hull-white', a: 0.05, sigma: 0.01 }, method };
    const trades = `Type,Side,Strike,Expiry,Tenor
      Bermudan swaption,Payer,0.04,0.2,1
      Bermudan swaption,Payer,0.01,0.05,2
      Bermudan swaption,Receiver,0.035,0.05,2
      Bermudan swaption,Receiver,0.03,0.1,1`;
    const [nearer, exercised, kept, lapsed] = await later(trades, 'rate\n0.01', job);
    const european = async (terms) => {
      const product = { type: 'swaption', tenor: 1, ...terms };
      return (await price({ market: { rate: 0.04 }, model: job.model, product })).price;
    };
    // With one date left each is a European, and its simulation is good to under 1%.
    expect(nearer / (await european({ side: 'payer', strike: 0.04, expiry: 0.1 }))).toBeCloseTo(1, 1);
    expect(kept / (await european({ side: 'receiver', strike: 0.035, expiry: 0.95 }))).toBeCloseTo(1, 1);
    const bond = (time) => Math.exp(-0.04 * (time - 0.1));
    expect(exercised).toBeCloseTo(bond(0.05) - 0.01 * bond(1.05) - 1.01 * bond(2.05), 12);
    expect(lapsed).toBe(0);
  });

  test('is a formula in the short rate, which moves with the curve', async () => {
    const model = { type: 'vasicek', r0: 0.03, kappa: 0.1, theta: 0.03, sigma: 0 };
    const [paid] = await later('Type,Payoff,Expiry\nEuropean,100 * r,2', 'rate\n0.01', { model });
    expect(paid).toBeCloseTo(4 * Math.exp(-0.04 * 1.9), 6);
  });

  test('moves with the rate under a model that makes its own curve', async () => {
    const model = { type: 'vasicek', r0: 0.03, kappa: 0.1, theta: 0.03, sigma: 0 };
    const [bond] = await later('Type,Maturity\nZero bond,5', 'rate\n0.01', { market: undefined, model });
    expect(bond).toBeCloseTo(Math.exp(-0.04 * 4.9), 12);
  });

  test('fails if it is a share below nothing', async () => {
    const { failures } = await risk('Underlying,Type\nACME,Stock', 'ACME\n-150', {
      scenarios: { shocks: 'absolute' },
    });
    expect(failures[0].reason).toMatch(/At spot -50: a share cannot/);
  });
});

describe('a book', { timeout: 120_000 }, () => {
  const waves = (count, row) =>
    Array.from({ length: count }, (_, k) => row(Math.sin(k * 1.7), Math.sin(k * 2.9))).join('\n');

  test('of Americans and simulated trades has the figures of a full revaluation, for far fewer calls', async () => {
    const trades = `Underlying,Type,Strike,Expiry,Barrier,Monitoring,Method,Paths,Qty
      ACME,American put,104,0.25,,,,,-3
      ACME,Asian call,100,0.5,,,monte-carlo,1000,2
      ACME,Down-and-out call,95,0.25,95,4,monte-carlo,1000,2`;
    const moves = `ACME,ACME vol\n${waves(600, (a, b) => `${0.08 * a ** 3},${0.02 * b}`)}`;
    const [fast, full] = [await risk(trades, moves), await risk(trades, moves, { fullRevaluation: true })];
    expect(fast.contributions.map(({ method }) => method)).toEqual(['stand-in', 'stand-in', 'stand-in']);
    expect(fast.valueAtRisk).toBeCloseTo(full.valueAtRisk, 9);
    expect(fast.expectedShortfall).toBeCloseTo(full.expectedShortfall, 9);
    expect(fast.surrogateError.beforeRepricing.expectedShortfall / full.expectedShortfall).toBeCloseTo(1, 2);
    expect(fast.pricerCalls.training + fast.pricerCalls.tail).toBeLessThan(400);
  });

  test('takes saved surrogates, and the job of one as its real pricer', async () => {
    const own = await chebyshev().fit({
      domain: { S: [80, 120], T: [0.5, 1], lever: [1, 3] },
      pricer: ({ S, T, lever }) => lever * S * T,
    });
    const product = { type: 'european', right: 'put', strike: 100, expiry: 1 };
    const job = {
      market: { ...market, spot: 100, dividendYield: 0.01 },
      model: { type: 'black-scholes', volatility: 0.25 },
      product,
    };
    const { surrogate } = await trainJob(
      { name: 'put.json', contents: JSON.stringify({ ...job, domain: { spot: [95, 105] } }) },
      { learner: 'chebyshev' },
      ONE,
    );
    const files = { 'own.kolmo': own.toBytes(), 'put.kolmo': surrogate.toBytes() };
    const trades =
      'Underlying,Surrogate,T,lever,Strike,Side\nACME,own.kolmo,1Y,2,,Sell\nACME,put.kolmo,,,,Buy\nACME,put.kolmo,,,90,Buy';
    const { failures, withoutFailed } = await risk(trades, 'ACME\n-0.1', {}, files);
    const [first, second] = withoutFailed.contributions;
    expect(first.valueAtRisk).toBeCloseTo(2 * 90 * 0.9 - 200, 8);
    expect(second.valueAtRisk).toBeCloseTo((await acme(product, 100)) - (await acme(product, 90)), 9);
    expect(failures).toMatchObject([{ line: 4, reason: expect.stringMatching(/learned for 100 only/) }]);
  });

  test('lists the rows that fail, in the table and in a report that keeps their text as text', async () => {
    const trades = `id,Ticker,Type,Strike,Expiry,Vol,Qty
      <b>,acme,Stock,,,,2
      typo,ACMEE,Call,100,1,,1
      high,ACME,Call,high,1,,1
      calm,ACME,Call,100,1,0.01,1`;
    const result = await risk(trades, 'Date,ACME,ACME vol\n2026-03-02,-0.05,-0.02');
    expect(result).toMatchObject({
      complete: false,
      valueAtRisk: null,
      withoutFailed: { valueAtRisk: 10, worst: [{ label: '2026-03-02' }] },
    });
    expect(result.failures.map(({ id, line, reason }) => `${id} ${line} ${reason}`)).toEqual([
      expect.stringMatching(/^typo 3 .*Did you mean "ACME"/),
      expect.stringMatching(/^high 4 .*strike must be a finite number/),
      expect.stringMatching(/^calm 5 .*volatility -0.01/),
    ]);
    expect(contributionTable(result).get('valueAtRisk')).toEqual([10, undefined, undefined, undefined]);
    expect(JSON.stringify(describeRisk(result))).toContain('"Value at risk","unknown","3 trades failed"');
    expect(await riskReport(result, 'job.json')).not.toContain('<b>');
  });
});

describe('a scenario file', { timeout: 60_000 }, () => {
  const trades = 'Underlying,Type,Qty\nACME,Stock,1';

  test.each([
    ['ACME,ACME volatilty\n0.01,0', {}, /"ACME volatilty" is no risk factor.*Did you mean "ACME.volatility"/],
    ['ACME,rate\n0.01,0\n,0\n', {}, /line 3: column "ACME" is empty/],
    ['ACME,rate\n0.01,0\n#N/A,0\n', {}, /line 3: column "ACME" has "#N\/A"/],
    ['ACME,ACME spot\n0.01,0.02', {}, /second column for "ACME"/],
    ['ACME\n0.4\n-1.5', {}, /line 3: .*-150%.*"ACME \(%\)"/],
    ['ACME,rate\n0,5', {}, /500%.*"rate \(bp\)"/],
    [`ACME\n${'101\n99\n'.repeat(5)}`, {}, /as prices or ratios are/],
    ['BOLT\n0.01', {}, /no shocks for "ACME"/],
    ['ACME\n', {}, /no scenarios|no rows|no data/],
    ['ACME\n0.01', { shocks: undefined }, /shocks is missing: it must be one of "relative"/],
    ['ACME,rate\n0.01,0', { shocks: { spot: 'log' } }, /does not say what the shocks of "rate" mean/],
  ])('%j is refused', async (moves, scenarios, message) => {
    await expect(risk(trades, moves, { scenarios })).rejects.toThrow(message);
  });

  test.each([
    ['Scenario;acme (%)\ncrash;-2,5\n', {}],
    ['Moves of 2026\n\n,ACME return\n0,-2.5%\n', {}],
    ['Acme Inc,SPX\n-0.025,1', { columns: { 'Acme Inc': 'ACME', SPX: null } }],
    ['ACME,SPX\n-2.5,1', { shocks: 'absolute', ignoreOthers: true }],
  ])('%j is read', async (moves, scenarios) => {
    expect((await risk(trades, moves, { scenarios })).valueAtRisk).toBeCloseTo(2.5, 12);
  });

  test('is streamed to its end', async () => {
    const piece = new TextEncoder().encode(`${'a long name for a day,0.001\n'.repeat(20_000)}`);
    async function* stream() {
      yield* [
        new TextEncoder().encode('Name,ACME\n'),
        piece,
        piece,
        piece,
        new TextEncoder().encode('last,-0.5\n'),
      ];
    }
    const job = {
      market,
      underlyings,
      trades: 'trades.csv',
      horizon: 0,
      scenarios: { file: 'moves.csv', shocks: 'relative' },
    };
    const result = await riskJob(job, { read: () => trades, stream }, ONE);
    expect(result.worst[0]).toMatchObject({ scenario: 60_000, label: 'last', loss: 50 });
  });
});
