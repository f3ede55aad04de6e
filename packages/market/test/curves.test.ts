import { writeParquet } from '@kolmo/io/write';
import { discountFactor, forward, forwardRate, shiftRate, zeroRate } from '@kolmo/market';
import { loadChain, loadCurve, readChain, readCurve } from '@kolmo/market/chain';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const curve = { times: [0.2, 1, 2], rates: [0.01, 0.03, 0.02] };

test('a zero curve is linear in the rate, and flat beyond its ends', () => {
  expect([0, 0.6, 1.5, 9].map((time) => zeroRate(curve, time))).toEqual(
    [0.01, 0.02, 0.025, 0.02].map((rate) => expect.closeTo(rate, 15)),
  );
  expect(zeroRate(shiftRate(curve, 0.01), 1)).toBeCloseTo(0.04, 15);
});

test('forward rates compound to the discount factor', () => {
  const time = fc.double({ min: 0, max: 3, noNaN: true });
  fc.assert(
    fc.property(time, fc.double({ min: 0.001, max: 3, noNaN: true }), (start, length) => {
      const rolled =
        discountFactor({ rate: curve }, start) *
        Math.exp(-forwardRate(curve, start, start + length) * length);
      expect(rolled).toBeCloseTo(discountFactor({ rate: curve }, start + length), 13);
    }),
    { seed: 1 },
  );
});

test('each asset has its own forward', () => {
  const market = { spot: [100, 50], rate: 0.05, dividendYield: [0, curve] };
  expect(forward(market, 1)).toBeCloseTo(100 * Math.exp(0.05), 12);
  expect(forward(market, 1, 1)).toBeCloseTo(50 * Math.exp(0.02), 12);
});

test.each([
  'Days,Rate\n73,0.01\n365,0.03\n730,0.02',
  'Term;Zero rate\n730;2,0\n73;1,0\n365;3,0',
  'Tenor,Yield\n73D,1%\n12M,3%\n2Y,2%',
  `T,DF\n0,1\n0.2,${Math.exp(-0.002)}\n1,${Math.exp(-0.03)}\n2,${Math.exp(-0.04)}`,
  ',riskFreeIntegral\n0,0\n0.2,0.002\n1,0.03\n2,0.04',
  'Date,Rate\n2025-03-16,0.01\n2026-01-02,0.03\n2027-01-02,0.02',
  'Date,Rate,Source\n2025-03-16,0.01,a\n2026-01-02,0.03,b\n2027-01-02,0.02,a',
  'Tenor,Days,Rate\n2M,73,0.01\n1Y,365,0.03\n2Y,730,0.02',
  'Tenor,Maturity,Rate\n2M,2025-03-16,0.01\n1Y,2026-01-02,0.03\n2Y,2027-01-02,0.02',
  'Date,Days,Value\n2024-12-31,73,0.09\n2025-01-02,73,0.01\n2025-01-02,365,0.03\n2025-01-02,730,0.02',
  'Date\t73 Days\t1 Yr\t2 Yr\t3 Yr\n12/31/24\t1.0\t3.0\t2.0\tN/A\n01/03/25\t9\t9\t9\t9',
])('reads %j', (text) => {
  const { times, rates } = readCurve(text, { date: '2025-01-02' }).curve;
  expect([...times, ...rates]).toEqual(
    [...curve.times, ...curve.rates].map((value) => expect.closeTo(value, 13)),
  );
});

test.each([
  ['Days,Rate\n30,0.5\n90,0.6', /decimals or percentages/],
  ['Term,Rate\n1,0.01\n2,0.02', /days, months or years/],
  ['Days,Rate\n30,0.01\n30,0.02', /line 3.*different rate/],
  ['Days,Rate\n30,0.01\n60,O.02\n90,0.01', /line 3.*not a number/],
  ['Date,1M,1Y\n2024-01-02,5.1,5.2\n2024-01-03,5.1,5.2', /--date/],
])('refuses %j', (text, message) => {
  expect(() => readCurve(text)).toThrow(message);
});

test('a chain and its curve are the same from Parquet as from CSV', async () => {
  const rates = await writeParquet({ days: [73, 365, 730], rate: curve.rates });
  expect((await loadCurve(rates)).curve).toEqual(curve);
  const quotes = await writeParquet({
    type: ['C', 'P'],
    days: [365, 365],
    strike: [100, 100],
    price: [9.125, 6.5],
  });
  const text = 'type,days,strike,price\nC,365,100,9.125\nP,365,100,6.5';
  expect((await loadChain(quotes, { spot: 100, curve: rates })).quotes).toEqual(
    readChain(text, { spot: 100, curve }).quotes,
  );
});

test('a row without a discount factor is named in the notes', () => {
  expect(readCurve('Days,DF\n0,1\n91,n/a\n365,0.96').notes.join()).toMatch(/Skipped line 3,/);
});
