// Schroder's formula for dF = volatility F^beta dW, absorbed at zero.
import { noncentralChiSquare } from '@kolmo/math';
import { black } from './closed-form.js';

export interface CevOption {
  readonly right: 'call' | 'put';
  readonly forward: number;
  readonly strike: number;
  readonly beta: number;
  /** volatility² times the time to expiry. */
  readonly variance: number;
}

/** Beyond this noncentrality Black's formula is the more accurate of the two. */
const LOGNORMAL_FROM = 1e13;

/** The undiscounted value and its first two derivatives in the forward. */
export function cevValue({
  right,
  forward,
  strike,
  beta,
  variance,
}: CevOption): Record<'value' | 'dF' | 'dFF', number> {
  const e = 1 - beta;
  const [x, y] = [forward, strike].map((level) => level ** (2 * e) / (e * e * variance));
  if (x > LOGNORMAL_FROM) {
    const expiry = variance / (forward * strike) ** e;
    const { price, delta, gamma } = black({ right, forward, strike, expiry, volatility: 1 });
    return { value: price, dF: delta, dFF: gamma };
  }
  const asset = noncentralChiSquare(y, 2 + 1 / e, x);
  const cash = noncentralChiSquare(x, 1 / e, y);
  const isCall = right === 'call';
  const value = isCall
    ? forward * asset.upper - strike * cash.lower
    : strike * cash.upper - forward * asset.lower;
  return {
    // Far from the money the two terms cancel to rounding.
    value: Math.max(value, 0),
    dF: (isCall ? asset.upper : -asset.lower) - 2 * asset.density,
    dFF: (2 * e * x * asset.density) / forward,
  };
}
