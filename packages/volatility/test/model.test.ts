import { price } from '@kolmo/pricing';
import { fitSurface } from '@kolmo/volatility';
import { expect, test } from 'vitest';

const market = { spot: 100, rate: 0 };
const flatSmile = (expiry, volatility) => [97, 100, 103].map((strike) => ({ strike, expiry, volatility }));

test('the model keeps the variance of busy and quiet days', { timeout: 60_000 }, async () => {
  let variance = 0;
  const quotes = Array.from({ length: 28 }, (_, day) => {
    variance += (day % 7 < 5 ? 0.3 : 0.08) ** 2;
    return flatSmile((day + 1) / 365, Math.sqrt(variance / (day + 1)));
  }).flat();
  const { surface } = await fitSurface({
    quotes: [...quotes, ...flatSmile(5, 0.25)],
    market,
    smoothing: 0.01,
  });
  const option = { right: 'put', strike: 100, expiry: 28 / 365 };
  const found = await price({
    market: surface.market,
    model: surface.toModel(),
    product: { type: 'european', ...option },
    method: { type: 'finite-difference', tolerance: 1e-3 },
  });
  expect(Math.abs(found.price / surface.price(option) - 1)).toBeLessThan(5e-4);
});

test('a volatility that the model cannot hold is refused, not capped', async () => {
  const { surface } = await fitSurface({ quotes: flatSmile(0.01, 6), market });
  expect(() => surface.toModel()).toThrow(/up to 500%/);
});
