import { readChain } from '@kolmo/market/chain';
import { americanPrice } from '@kolmo/pricing';
import { europeanQuotes, fitSurface } from '@kolmo/volatility';
import { expect, test } from 'vitest';

const options = (strikes) =>
  strikes.flatMap((strike) => ['call', 'put'].map((right) => ({ right, strike, expiry: 1 })));

test('American prices give back their volatility, with a cash dividend', { timeout: 60_000 }, async () => {
  const market = { spot: 100, rate: 0.06, dividends: [{ time: 0.9, amount: 4 }] };
  const quotes = options([95, 105]).map((option) => ({
    ...option,
    price: americanPrice({ ...option, ...market, volatility: 0.3 }).price,
  }));
  const european = await europeanQuotes({ quotes, market });
  for (const { volatility } of european.quotes) expect(volatility).toBeCloseTo(0.3, 4);
  const { surface } = await fitSurface({ quotes: european });
  expect(surface.forward(1)).toBeCloseTo(100 * Math.exp(0.06) - 4 * Math.exp(0.006), 9);
  expect(surface.impliedVolatility({ strike: 100, expiry: 1 })).toBeCloseTo(0.3, 3);
});

test('the forward that early exercise biased is put right', { timeout: 60_000 }, async () => {
  const terms = { spot: 100, rate: 0.06, dividendYield: 0.01, volatility: 0.3 };
  const rows = options([80, 90, 100, 110, 120]).map((option) => {
    const { price } = americanPrice({ ...option, ...terms });
    return `${option.right},${option.strike},365,${price - 0.05},${price + 0.05}`;
  });
  const text = ['right,strike,days,bid,ask', ...rows].join('\n');
  await expect(europeanQuotes({ quotes: readChain(text, { spot: 100 }) })).rejects.toThrow(/Give --rate/);
  const chain = readChain(text, { spot: 100, rate: 0.06 });
  expect(chain.expiries[0].forward).toBeLessThan(100 * Math.exp(0.05) - 0.3);
  const { quotes } = await europeanQuotes({ quotes: chain });
  expect(quotes).toHaveLength(10);
  for (const { forward, volatility, right, earlyExercisePremium, bid, mid, ask } of quotes) {
    expect(forward).toBeCloseTo(100 * Math.exp(0.05), 3);
    expect(volatility).toBeCloseTo(0.3, 4);
    expect(earlyExercisePremium > 0.05).toBe(right === 'put');
    expect(bid < mid && mid < ask).toBe(true);
  }
});
