import { calibrateJob, impliedVolJob, learnJob, predictJob, priceJob } from '@kolmo/jobs';
import {
  calibrationReport,
  impliedVolReport,
  learningReport,
  predictionReport,
  priceReport,
} from '@kolmo/jobs/report';
import { readChain } from '@kolmo/market/chain';
import { chebyshev } from '@kolmo/surrogates';
import { describe, expect, test } from 'vitest';
import { chain, CHAIN_TEXT } from './chain.js';

const fitProduct = (first) =>
  chebyshev({ nodes: 3 }).fit({
    domain: { [first]: [0, 10], y: [0, 1] },
    pricer: (point) => point[first] * point.y,
  });
const model = await fitProduct('x');
const predict = (contents) => predictJob(model, { name: 'points.csv', contents });

describe('predicting from a table', () => {
  test.each([
    'x,y\n2,0.25\n10,1\n',
    'My points\n\nid;Y; X \na;0,25;2\n\nb;1;10\n',
    'x\ty\r\n2\t25%\r\n10\t100%\r\n',
  ])('reads %j', async (contents) => {
    expect([...(await predict(contents)).values]).toEqual([expect.closeTo(0.5, 12), expect.closeTo(10, 12)]);
  });

  test('gives each refused row its line and reason, and keeps the rows in step', async () => {
    const { values, failures } = await predict('x,y\n11,0.5\n\n2,oops\n4,0.5\n');
    expect([...values]).toEqual([NaN, NaN, expect.closeTo(2, 12)]);
    expect(failures).toEqual([
      { row: 0, line: 2, reason: expect.stringContaining('outside') },
      { row: 1, line: 4, reason: expect.stringContaining('"oops"') },
    ]);
  });

  test('reads a column headed in percent', async () => {
    expect([...(await predict('x,Y (%)\n2,25\n4,0.5\n')).values]).toEqual([
      expect.closeTo(0.5, 12),
      expect.closeTo(0.02, 12),
    ]);
  });

  test('gives no value to a row of another strike or right than was learned', async () => {
    const call = await chebyshev({ nodes: 2 }).fit(
      { domain: { x: [0, 10] }, pricer: ({ x }) => x },
      { details: { product: { type: 'european', right: 'call', strike: 100.00001 } } },
    );
    const contents = 'x,Strike,Right\n1,100,C\n2,110,call\n3,100,Put\n4,,\n';
    const { values, failures } = await predictJob(call, { name: 'trades.csv', contents });
    expect([...values]).toEqual([expect.closeTo(1, 12), NaN, NaN, expect.closeTo(4, 12)]);
    expect(failures.map(({ reason }) => reason).join()).toMatch(/strike is "110".*right is "Put"/);
  });

  test('refuses a table with nothing to price', async () => {
    await expect(predict('x,z\n1,1\n')).rejects.toThrow('no column is named "y"');
    await expect(predict('x,y\n1,25\n2,30\n')).rejects.toThrow(/points.csv, line 2: y .*25/);
  });
});

test('implied-vol accounts for every quote, in the order of the file', async () => {
  const { quotes } = await impliedVolJob(chain);
  const lines = CHAIN_TEXT.trim()
    .split('\n')
    .map((_, i) => i + 1);
  expect(quotes.map(({ line }) => line)).toEqual(lines.slice(3).flatMap((line) => [line, line]));
  for (const { volatility, reason } of quotes) expect(volatility >= 0).toBe(reason === undefined);
});

test('implied-vol marks a price that has no time value', async () => {
  const text = 'days,strike,right,price\n93,500,call,1576.65';
  const { quotes } = await impliedVolJob(readChain(text, { spot: 2076.65, rate: 0, dividendYield: 0 }));
  expect(quotes).toMatchObject([{ volatility: 0, noTimeValue: true }]);
});

test('the share inside the spread counts model volatilities between bid and ask', async () => {
  const { quotes, insideSpread } = await calibrateJob(chain);
  const outside = quotes.filter(
    (q) => q.modelVolatility < q.bidVolatility || q.modelVolatility > q.askVolatility,
  );
  expect(insideSpread).toBeCloseTo(1 - outside.length / quotes.length, 12);
});

describe('reports', { timeout: 120_000 }, () => {
  const TEXT = '<img src=x>"&';
  const odd = readChain(`${CHAIN_TEXT}2025-03-21,1,2,<img src=x>,1,2\n2025-03-21,1,2,2000,900,1000\n`);
  const job = {
    market: { spot: 100, rate: 0 },
    model: { type: 'black-scholes', volatility: 0.2 },
    product: { type: 'european', expiry: 1, payoff: 'S<110' },
    method: { type: 'monte-carlo', paths: 1000 },
    greeks: false,
  };
  const table = { name: TEXT, contents: '<img src=x>,y\n1,1\n2,0.5\n' };

  test.each([
    ['learning', 4, learningReport, () => learnJob(odd, { tolerance: 5 })],
    ['calibration', 2, calibrationReport, () => calibrateJob(odd)],
    ['impliedVol', 1, impliedVolReport, () => impliedVolJob(odd)],
    ['price', 1, priceReport, () => priceJob(job)],
    ['prediction', 1, predictionReport, async () => predictJob(await fitProduct('<img src=x>'), table)],
  ])('%s is one page with %i plots, in which text stays text', async (_, plots, report, result) => {
    const page = await report(await result(), `/private/${TEXT}.csv`);
    expect(page.match(/<svg/g)).toHaveLength(plots);
    expect(page).toContain('&lt;img src=x&gt;&quot;&amp;.csv');
    expect(page).not.toMatch(/<img|<script|<link|href=|S<1|NaN|undefined|private/);
  });
});
