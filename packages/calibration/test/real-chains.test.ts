import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { calibrate } from '@kolmo/calibration';
import { readChain, readCurve } from '@kolmo/market/chain';
import { describe, expect, test } from 'vitest';

const folder = process.env.KOLMO_MARKET_DATA;
const bytes = (name) => readFileSync(join(folder, name));

describe.skipIf(!folder)('real chains', { timeout: 60_000 }, () => {
  test('the S&P 500 on 10 June 2022', async () => {
    const chain = readChain(bytes('cboe_spx_quotedata_2022-06-11.csv'));
    const fit = await calibrate({ model: 'heston', quotes: chain });
    expect(fit).toMatchObject({ converged: true, unidentified: [] });
    expect(fit.rmseVol).toBeLessThan(0.0345);
    expect(fit.quotesUsed).toBeGreaterThan(8100);
    expect(fit.quotesUsed + fit.rejected.length).toBe(chain.quotes.length + chain.rejected.length);
  });

  test("Sepp's DAX surface, as QuantLib 1.29 fits it with expiries rounded to weeks", async () => {
    const { curve: rate } = readCurve(bytes('dax_2002-07-05_sepp/zero_rates.csv'));
    const chain = readChain(bytes('dax_2002-07-05_sepp/vols.csv'), {
      spot: 4468.17,
      curve: rate,
      dividendYield: 0,
    });
    const quotes = chain.quotes.map(({ strike, expiry, mid }) => ({
      strike,
      expiry: (7 * Math.floor((365 * expiry + 3.001) / 7)) / 365,
      volatility: mid,
    }));
    const fit = await calibrate({ model: 'heston', quotes, market: { spot: 4468.17, rate } });
    expect(1e4 * fit.sumOfSquares).toBeCloseTo(177.2347, 2);
    const expected = { v0: 0.195662, kappa: 15.6628, theta: 0.074591, volOfVol: 3.3619, rho: -0.511493 };
    for (const name in expected) expect(fit.parameters[name] / expected[name], name).toBeCloseTo(1, 3);
    const bates = await calibrate({ model: 'bates', quotes, market: { spot: 4468.17, rate } });
    expect(1e4 * bates.sumOfSquares).toBeCloseTo(38.83185, 3);
  });

  test('the puts of 17 May 2019 give the skew of the whole chain', async () => {
    const rhoOf = async (name, options) => {
      const quotes = readChain(bytes(`spx_2019-05-18_chataigner/${name}`), options);
      return (await calibrate({ model: 'heston', quotes })).parameters.rho;
    };
    const fromPuts = await rhoOf('trainingDataSet.csv', { spot: 2859.53, rate: 0.023 });
    expect(fromPuts).toBeCloseTo(await rhoOf('quotedata_sheet.csv'), 1);
  });

  test.each([
    ['cboe_spx_2011-01-24.csv', {}],
    ['deribit_btc_2021-02-11.csv', {}],
    ['spx_implied_vol_20230215.csv', {}],
    ['spx_2019-05-18_chataigner/quotedata_sheet.csv', {}],
    ['spx_2019-05-18_chataigner/trainingDataSet.csv', { spot: 2859.53, rate: 0.023, dividendYield: 0.019 }],
    ['spxw_panel_2018-01_2018-02.csv', { date: '2018-02-05', rate: 0.015 }],
    ['yfinance_spx_2026-03-13.csv', { spot: 6632.19, rate: 0.037, dividendYield: 0.012 }],
    ['spx_semicolon_decimal_comma.csv', { spot: 4520, rate: 0, dividendYield: 0.013, right: 'call' }],
  ])('%s converges to a fit that no other start improves', async (name, options) => {
    const quotes = readChain(bytes(name), options);
    const fit = await calibrate({ model: 'heston', quotes });
    const other = await calibrate({ model: 'heston', quotes, start: { kappa: 20, volOfVol: 5, rho: -0.8 } });
    expect(fit.converged).toBe(true);
    expect(fit.rmseVol).toBeLessThan(1.001 * other.rmseVol);
  });
});
