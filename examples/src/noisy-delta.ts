// The setting of Figure 1 in Ludkovski's "Statistical Machine Learning for Quantitative Finance" (2023): the delta
// of a Black-Scholes call, learned from 400 Monte Carlo prices of 400 paths each. The grid's ranges are our own.
import { blackScholes, monteCarlo } from '@kolmo/pricing';
import { designPoints, gaussianProcess, type Surrogate } from '@kolmo/surrogates';

const [STRIKE, RATE, VOLATILITY] = [40, 0.04, 0.22];
const domain = { spot: [26, 56], maturity: [0.05, 0.5] };

export const exactDelta = (spot: number, expiry: number): number =>
  blackScholes({ right: 'call', spot, strike: STRIKE, expiry, rate: RATE, volatility: VOLATILITY }).delta;

export async function learnDelta(
  seed: number,
): Promise<Record<'free' | 'constrained', Surrogate<'spot' | 'maturity'>>> {
  const inputs = await designPoints(domain, { type: 'grid', count: 400 });
  const values: number[] = [];
  const standardErrors: number[] = [];
  for (const [row, spot] of inputs.spot.entries()) {
    const { price, standardError } = await monteCarlo({
      model: { type: 'black-scholes', volatility: VOLATILITY },
      market: { spot, rate: RATE },
      product: { type: 'european', right: 'call', strike: STRIKE, expiry: inputs.maturity[row] },
      paths: 400,
      controlVariates: false,
      seed: 400 * seed + row,
    });
    values.push(price);
    standardErrors.push(standardError);
  }
  const [table, options] = [{ domain, inputs, values, standardErrors }, { heldOutShare: 0 }];
  const constraints = { convex: ['spot'], slopes: { spot: [0, 1] } };
  return {
    free: await gaussianProcess().fit(table, options),
    constrained: await gaussianProcess({ constraints }).fit(table, options),
  };
}
