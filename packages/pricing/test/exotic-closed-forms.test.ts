import { discountFactor, forward } from '@kolmo/market';
import { black, price } from '@kolmo/pricing';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { expectGreeks, expectPrice } from './within.js';

vi.setConfig({ testTimeout: 120_000 });

const one = {
  model: { type: 'black-scholes', volatility: 0.25 },
  market: { spot: 100, rate: 0.05, dividendYield: 0.02 },
};
const two = {
  model: { type: 'black-scholes', volatility: [0.25, 0.3], correlation: 0.4 },
  market: { spot: [100, 95], rate: 0.05, dividendYield: [0.02, 0.01] },
};
const curves = {
  rate: { times: [0.3, 0.7, 2], rates: [-0.01, 0.04, 0.06], interpolation: 'monotone-cubic' },
  dividendYield: { times: [0.1, 1.5], rates: [0.04, 0] },
};
const inMarket = (setting, change) => ({ ...setting, market: { ...setting.market, ...change } });

const option = (type, right, strike, more) => ({ type, right, strike, expiry: 1, ...more });
const barrier = (right, strike, level, barrierType, more) =>
  option('barrier', right, strike, { barrier: level, barrierType, ...more });
const geometric = (right, strike, fixings, more) =>
  option('asian', right, strike, { average: 'geometric', fixings, ...more });
const atHit = { rebate: 3, rebateAt: 'hit' };

const exact = (product, setting = one, greeks = false) =>
  price({ ...setting, product, greeks, method: { type: 'closed-form' } });
const valueOf = async (product, setting) => (await exact(product, setting)).price;
const simulated = (product, setting, greeks = false) =>
  price({ ...setting, product, greeks, method: { type: 'monte-carlo', paths: 20_000 } });

describe('known values, in closed form and by simulation', () => {
  test.each(
    [
      // Integrals and lognormal formulas in arbitrary precision.
      [barrier('call', 100, 90, 'down-and-in'), 2.9849513804335506],
      [barrier('call', 100, 90, 'down-and-out'), 8.138810547624582],
      [barrier('call', 100, 120, 'up-and-in'), 10.451084200616073],
      [barrier('call', 100, 120, 'up-and-out'), 0.6726777274420583],
      [barrier('put', 100, 90, 'down-and-in'), 8.140020812708807],
      [barrier('put', 100, 90, 'down-and-out'), 0.08681623474519627],
      [barrier('put', 100, 120, 'up-and-in'), 0.6988721739342719],
      [barrier('put', 100, 120, 'up-and-out'), 7.52796487351973],
      [barrier('call', 80, 90, 'down-and-out'), 14.237829491298593],
      [barrier('put', 130, 120, 'up-and-out'), 22.147386029625043],
      [geometric('call', 100, 5), 6.968700596615576],
      [geometric('call', 100, 73), 6.047467936366877],
      [geometric('call', 100, 'continuous'), 5.980198553960603],
      [geometric('put', 100, 5), 5.724029511781631],
      [geometric('put', 100, 73), 5.0916467655459225],
      [geometric('put', 100, 'continuous'), 5.0442114505469515],
      // QuantLib's analytic engines.
      [barrier('call', 100, 90, 'down-and-out', atHit), 10.135431190561526],
      [barrier('put', 100, 120, 'up-and-out', atHit), 8.891139846165682],
      [barrier('call', 100, 120, 'up-and-in', { rebate: 3 }), 11.980294088970814],
      [
        barrier('call', 100, 90, 'down-and-out', atHit),
        10.204613761186817,
        inMarket(one, { rate: 0.002, dividendYield: -0.02 }),
      ],
      [geometric('call', 100, 5, { pastFixings: [90, 95, 104] }), 3.466920916773709],
      [option('lookback', 'call', 'floating'), 19.298087962269555],
      [option('lookback', 'call', 'floating', { extreme: 85 }), 22.764134743662066],
      [option('lookback', 'put', 'floating'), 19.418793165628053],
      [option('lookback', 'put', 'floating', { extreme: 110 }), 20.87812187103085],
      [option('lookback', 'call', 110), 14.26275250662784],
      [option('lookback', 'call', 95, { extreme: 105 }), 27.446091290186345],
      [option('lookback', 'put', 90), 8.429884821499524],
      [option('lookback', 'put', 105, { extreme: 92 }), 22.14157599619182],
      [option('asset-digital', 'call', 105), 50.95805822921307],
      [option('best-of', 'call', 98), 18.665971879906678, two],
      [option('best-of', 'put', 98), 4.135378145925188, two],
      [option('worst-of', 'call', 98), 5.022703063220022, two],
      [option('worst-of', 'put', 98), 13.919662462494927, two],
    ].map(([product, value, setting = one]) => [product, value, setting]),
  )('%j', async (product, value, setting) => {
    const result = await price({ ...setting, product });
    expect(result).toMatchObject({ method: 'closed-form', price: expect.closeTo(value, 10) });
    expectPrice(await simulated(product, setting), value);
  });
});

describe('simulated Greeks agree with those of the closed form', () => {
  const matrix = {
    ...two,
    model: {
      ...two.model,
      correlation: [
        [1, -0.5],
        [-0.5, 1],
      ],
    },
  };
  test.each([
    [option('asset-digital', 'put', 105), inMarket(one, curves)],
    [barrier('call', 100, 85, 'down-and-out', atHit), one],
    [barrier('put', 100, 85, 'down-and-out', atHit), inMarket(one, { rate: -0.03, dividendYield: -0.06 })],
    [geometric('put', 'floating', [0, 0.4, 0.8], { pastFixings: [90] }), inMarket(one, curves)],
    [
      geometric('call', 98, 'continuous', { pastFixings: { average: 97, years: 0.5 } }),
      inMarket(one, curves),
    ],
    [option('lookback', 'call', 'floating'), one],
    [option('lookback', 'call', 100), one],
    [option('lookback', 'call', 'floating', { extreme: 100 }), one],
    [option('lookback', 'call', 95, { extreme: 112 }), inMarket(one, { rate: 0.02 })],
    [option('spread', 'call', 4), inMarket(two, curves)],
    [option('spread', 'put', undefined), two],
    [option('basket', 'put', -20, { weights: [-0.7, 0.5] }), two],
    [option('worst-of', 'put', 1, { initial: [105, 90], notional: 100 }), matrix],
    [option('best-of', 'put', 110), two],
  ])('%j', async (product, setting) => {
    const [known, found] = [await exact(product, setting, true), await simulated(product, setting, true)];
    expectPrice(found, known.price);
    expectGreeks(found, known.greeks);
  });
});

test.each([0.4, 0.999999, -0.999999])(
  'two assets obey the pricing equation at correlation %d',
  async (correlation) => {
    const setting = { ...two, model: { ...two.model, correlation } };
    for (const product of [
      option('spread', 'call', -4),
      option('basket', 'put', 98),
      option('best-of', 'call', 98),
      option('worst-of', 'call', 90),
    ]) {
      const { price: value, greeks } = await exact(product, setting, true);
      const terms = [0, 1].map((k) => {
        const [spot, volatility] = [two.market.spot[k], two.model.volatility[k]];
        return (
          (0.05 - two.market.dividendYield[k]) * spot * greeks.delta[k] +
          0.5 * (volatility * spot) ** 2 * greeks.gamma[k]
        );
      });
      // Over one year, the slope in the correlation is the cross gamma times both spots and volatilities.
      expect(greeks.theta + terms[0] + terms[1] + correlation * greeks.parameters.correlation).toBeCloseTo(
        0.05 * value,
        6,
      );
    }
  },
);

test('a lookback is smooth in the rate where it meets the yield', async () => {
  const product = option('lookback', 'put', 'floating', { extreme: 104 });
  const at = (rate) => exact(product, inMarket(one, { rate }), true);
  const { price: middle, greeks } = await at(0.02);
  const [near, far] = [
    [await at(0.021), await at(0.019)],
    [await at(0.022), await at(0.018)],
  ];
  const sum = ([up, down], sign) => up.price + sign * down.price;
  expect(middle).toBeCloseTo((4 * sum(near, 1) - sum(far, 1)) / 6, 9);
  expect(greeks.rho).toBeCloseTo((8 * sum(near, -1) - sum(far, -1)) / 0.012, 7);
});

test('a barrier that has been hit leaves the rebate or the plain option', async () => {
  const plain = await valueOf(option('european', 'call', 100));
  for (const [product, value] of [
    [barrier('call', 100, 100, 'down-and-out', atHit), 3],
    [barrier('call', 100, 95, 'up-and-out', { rebate: 3 }), 3 * Math.exp(-0.05)],
    [barrier('call', 100, 90, 'down-and-out', { ...atHit, touched: true }), 0],
    [barrier('call', 100, 101, 'down-and-in', { rebate: 3 }), plain],
    [barrier('call', 100, 90, 'down-and-in', { touched: true, monitoring: 4 }), plain],
  ]) {
    expect(await valueOf(product)).toBeCloseTo(value, 10);
    expectPrice(await simulated(product, one), value);
  }
});

test.each([
  [barrier('call', 100, 90, 'down-and-out'), inMarket(one, curves)],
  [barrier('call', 100, 90, 'down-and-out', { monitoring: 4 }), one],
  [option('lookback', 'call', 100), inMarket(one, curves)],
  [option('lookback', 'call', 100), { ...one, model: { ...one.model, volatility: 0 } }],
  [option('spread', 'call', 3), { ...two, model: { ...two.model, correlation: 1 } }],
])('no closed form is used where it is not exact: %j', async (product, setting) => {
  await expect(exact(product, setting)).rejects.toThrow(/must be .*"monte-carlo"/);
});

describe('over wide inputs', () => {
  const between = (min, max) => fc.integer({ min: 0, max: 1e4 }).map((k) => min + (k / 1e4) * (max - min));
  const logBetween = (min, max) => between(Math.log(min), Math.log(max)).map(Math.exp);
  const rate = fc.oneof(fc.constant(0), between(-0.1, 0.25));
  const volatility = logBetween(1e-4, 1.5);
  const inputs = fc.record({
    right: fc.constantFrom('call', 'put'),
    strike: logBetween(20, 500),
    level: logBetween(30, 300),
    expiry: logBetween(1e-3, 20),
    rate,
    dividendYield: rate,
    volatility,
  });
  const check = (property) => fc.assert(property, { seed: 1, numRuns: 100 });
  const expectOrdered = (...values) =>
    values
      .slice(1)
      .forEach((value, k) =>
        expect(value).toBeGreaterThanOrEqual(values[k] - 1e-9 * (100 + Math.abs(value))),
      );
  const expectEqual = (a, b) => expectOrdered(a, b, a);

  function tradeOf({ right, strike, expiry, volatility: sigma, rate: r, dividendYield }) {
    const setting = {
      model: { ...one.model, volatility: sigma },
      market: { spot: 100, rate: r, dividendYield },
    };
    const of = (type, more) => valueOf({ type, right, strike, expiry, ...more }, setting);
    return {
      of,
      sign: right === 'call' ? 1 : -1,
      discount: discountFactor(setting.market, expiry),
      market: setting.market,
    };
  }

  test('barriers keep in-out parity, and a nearer one knocks out more', () =>
    check(
      fc.asyncProperty(inputs, async (input) => {
        const { of, discount } = tradeOf(input);
        const at = (level, way, more) =>
          of('barrier', {
            barrier: level,
            barrierType: `${input.level < 100 ? 'down' : 'up'}-and-${way}`,
            ...more,
          });
        const [plain, knockOut, withRebate] = [
          await of('european'),
          await at(input.level, 'out'),
          await at(input.level, 'out', { rebate: 3 }),
        ];
        expectEqual(withRebate + (await at(input.level, 'in', { rebate: 3 })), plain + 3 * discount);
        expectOrdered(0, await at((input.level + 100) / 2, 'out'), knockOut, plain);
        // A rebate at the hit is discounted by less than one at expiry, and by more than nothing.
        const [late, early] = [withRebate - knockOut, (await at(input.level, 'out', atHit)) - knockOut];
        expectOrdered(Math.min(late, late / discount), early, Math.max(late, late / discount));
      }),
    ));

  test('lookbacks beat the plain option, and fixed and floating strikes keep parity', () =>
    check(
      fc.asyncProperty(inputs, async (input) => {
        const { of, sign, discount, market } = tradeOf(input);
        expectOrdered(
          await of('european'),
          await of('lookback'),
          await of('lookback', { extreme: input.level }),
        );
        const floating = await of('lookback', {
          right: sign > 0 ? 'put' : 'call',
          strike: 'floating',
          extreme: input.strike,
        });
        expectEqual(
          await of('lookback'),
          floating + sign * discount * (forward(market, input.expiry) - input.strike),
        );
      }),
    ));

  test('digitals add up to the plain option, and one fixing is no average', () =>
    check(
      fc.asyncProperty(inputs, async (input) => {
        const { of, sign } = tradeOf(input);
        const plain = await of('european');
        expectEqual(sign * ((await of('asset-digital')) - input.strike * (await of('digital'))), plain);
        expectEqual(await of('asian', { average: 'geometric', fixings: 1 }), plain);
      }),
    ));

  test('two assets: best and worst add up to both, spreads keep parity and tend to the exchange option', () =>
    check(
      fc.asyncProperty(inputs, volatility, between(-0.9999, 0.9999), async (input, second, correlation) => {
        const { right, strike, expiry, level, rate: r, dividendYield } = input;
        const volatilities = [input.volatility, second].map((sigma) => Math.max(sigma, 0.03));
        const market = { spot: [100, level], rate: r, dividendYield };
        const setting = { model: { ...two.model, volatility: volatilities, correlation }, market };
        const of = (type, more) => valueOf({ type, right, strike, expiry, ...more }, setting);
        const forwards = [0, 1].map((asset) => forward(market, expiry, asset));
        const singles = forwards.map(
          (F, k) => black({ right, strike, expiry, forward: F, rate: r, volatility: volatilities[k] }).price,
        );
        const [best, worst] = [await of('best-of'), await of('worst-of')];
        expectEqual(best + worst, singles[0] + singles[1]);
        expectOrdered(0, Math.min(best, worst), ...singles.toSorted((a, b) => a - b), Math.max(best, worst));
        expectOrdered(Math.min(best, worst), await of('basket'), (singles[0] + singles[1]) / 2);
        const [call, put] = [
          await of('spread', { right: 'call', strike: strike - 100 }),
          await of('spread', { right: 'put', strike: strike - 100 }),
        ];
        expectEqual(call, put + discountFactor(market, expiry) * (forwards[0] - forwards[1] - strike + 100));
        expectEqual(await of('spread', { strike: 1e-12 }), await of('spread', { strike: 0 }));
        expectEqual(
          await of('spread', { strike: strike - 100 }),
          await valueOf(
            { type: 'basket', right, strike: strike - 100, expiry, weights: [-1, 1] },
            {
              model: { ...setting.model, volatility: volatilities.toReversed() },
              market: { ...market, spot: [level, 100] },
            },
          ),
        );
      }),
    ));
});
