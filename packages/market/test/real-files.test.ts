import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readTable } from '@kolmo/io';
import { forward, marketSchema, zeroRate } from '@kolmo/market';
import { readChain } from '@kolmo/market/chain';
import { describe, expect, test } from 'vitest';

const folder = process.env.KOLMO_MARKET_DATA;
const bytes = (name) => readFileSync(join(folder, name));
const CHATAIGNER = 'spx_2019-05-18_chataigner';

/** Reads a chain, and checks that all `count` quotes are accounted for and that the market matches them. */
function read(name, count, options) {
  const chain = readChain(bytes(name), options);
  expect(chain.quotes.length + chain.rejected.length).toBe(count);
  expect(marketSchema.safeParse(chain.market).success).toBe(true);
  for (const one of chain.expiries)
    expect(forward(chain.market, one.expiry) / one.forward).toBeCloseTo(1, 12);
  return chain;
}

/** The share of call and put pairs whose spreads leave room for parity at the implied forward and discount. */
function parityShare({ quotes }) {
  const key = (quote) => `${/[A-Z]+(?=\d)/.exec(quote.symbol)} ${quote.expiry} ${quote.strike}`;
  const puts = new Map(quotes.filter((quote) => quote.right === 'put').map((put) => [key(put), put]));
  const calls = quotes.filter((quote) => quote.right === 'call' && puts.has(key(quote)));
  const consistent = calls.filter((call) => {
    const [put, parity] = [puts.get(key(call)), call.discountFactor * (call.forward - call.strike)];
    return call.bid - put.ask <= parity && parity <= call.ask - put.bid;
  });
  return consistent.length / calls.length;
}

describe.skipIf(!folder)('vendor files in KOLMO_MARKET_DATA', { timeout: 60_000 }, () => {
  test('CBOE, 2022', () => {
    const chain = read('cboe_spx_quotedata_2022-06-11.csv', 2 * 9835);
    expect([chain.date, chain.market.spot, chain.marketNeeds]).toEqual(['2022-06-10', 3900.8601, []]);
    const fitted = chain.quotes.filter(
      (q) => q.expiry >= 7 / 365 && (q.right === 'call') === q.strike >= q.forward,
    );
    expect(Math.abs(fitted.length - 8200)).toBeLessThan(100);
    expect(parityShare(chain)).toBeGreaterThan(0.99);
  });

  test('CBOE, 2011', () => {
    const chain = read('cboe_spx_2011-01-24.csv', 2 * 960);
    expect([chain.date, chain.market.spot, chain.expiries[0].expiryDate]).toEqual([
      '2011-01-24',
      1290.59,
      '2011-01-28',
    ]);
    expect(parityShare(chain)).toBeGreaterThan(0.99);
  });

  test('CBOE through a spreadsheet, with rates near the Treasury yields of the day', () => {
    const chain = read(`${CHATAIGNER}/quotedata_sheet.csv`, 2 * 6313);
    expect(chain.rejected.filter((one) => one.kind !== 'no-bid')).toEqual([]);
    expect(parityShare(chain)).toBeGreaterThan(0.99);
    const treasury = readChain(bytes(`${CHATAIGNER}/quotedata_sheet.csv`), {
      curve: bytes(`${CHATAIGNER}/yieldCurve.dat`),
    });
    for (const time of [0.25, 1, 2]) {
      expect(Math.abs(zeroRate(chain.market.rate, time) - zeroRate(treasury.market.rate, time))).toBeLessThan(
        0.004,
      );
    }
  });

  test.each([
    ['trainingDataSet.csv', 1720],
    ['testingDataSet.csv', 1755],
  ])("Chataigner's %s has the authors' forwards", (name, count) => {
    const { quotes } = read(`${CHATAIGNER}/${name}`, count, {
      spot: 2859.53,
      curve: bytes(`${CHATAIGNER}/dfCurve.csv`),
    });
    const logMoneyness = readTable(bytes(`${CHATAIGNER}/${name}`))
      .column('logMoneyness')
      .numbers();
    expect(quotes).toHaveLength(count);
    for (const { line, right, strike, forward: implied } of quotes) {
      expect(right).toBe('put');
      expect(Math.log(strike / implied)).toBeCloseTo(logMoneyness[line - 2], 4);
    }
  });

  test('Deribit', () => {
    const name = 'deribit_btc_2021-02-11.csv';
    const { quotes, market, date } = read(name, 976);
    const asks = readTable(bytes(name)).column('best_ask_price').numbers();
    expect([date, Math.round(market.spot / 200) * 200]).toEqual(['2021-02-11', 47_800]);
    for (const quote of quotes) expect(quote.ask / quote.forward).toBeCloseTo(asks[quote.line - 2], 12);
  });

  test('yfinance', () => {
    const name = 'yfinance_spx_2026-03-13.csv';
    expect(() => readChain(bytes(name))).toThrow(/--rate[^]*--dividend-yield/);
    const chain = read(name, 1507, { rate: 0.037, dividendYield: 0.012 });
    expect([chain.date, chain.expiries.length, chain.expiries[0].expiry]).toEqual([
      '2026-03-13',
      22,
      7 / 365,
    ]);
  });

  test("Gatheral's volatilities", () => {
    const chain = read('spx_implied_vol_20230215.csv', 7423);
    expect([chain.quotes[0].unit, chain.rejected.length, chain.expiries.length]).toEqual([
      'volatility',
      674,
      48,
    ]);
    expect(chain.expiries[0].forward).toBeCloseTo(4146.74, 2);
  });

  test('semicolons and decimal commas', () => {
    const name = 'spx_semicolon_decimal_comma.csv';
    expect(() => readChain(bytes(name))).toThrow(/--right[^]*--spot/);
    const { quotes } = read(name, 642, { right: 'call', spot: 4520, rate: 0, dividendYield: 0.013 });
    for (const { unit, bid, ask } of quotes) expect([unit, ask - bid < 30]).toEqual(['price', true]);
    expect(quotes[0].expiry).toBe(1 / 365);
  });

  test('the SPXW panel', () => {
    const name = 'spxw_panel_2018-01_2018-02.csv';
    expect(() => readChain(bytes(name))).toThrow(/40 days.*--date/);
    const chain = readChain(bytes(name), { date: '2018-01-02' });
    expect(chain.expiries[0].expiry).toBe(29 / 365);
    expect(parityShare(chain)).toBeGreaterThan(0.99);
  });

  test('the DAX matrix', () => {
    const options = { spot: 4468.17, dividendYield: 0, curve: bytes('dax_2002-07-05_sepp/zero_rates.csv') };
    const { quotes, expiries } = read('dax_2002-07-05_sepp/vols.csv', 13 * 8, options);
    expect([quotes.length, expiries.length, quotes[0].unit]).toEqual([104, 8, 'volatility']);
    for (const one of expiries) expect(one.forward * one.discountFactor).toBeCloseTo(4468.17, 8);
  });
});
