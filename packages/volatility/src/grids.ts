// Strikes and times at which to look at a surface.
import type { Surface } from './surface.js';

export const spread = (count: number, at: (share: number) => number): number[] =>
  Array.from({ length: count }, (_, k) => at(count > 1 ? k / (count - 1) : 0));

export const geometric = (from: number, to: number, count: number): number[] =>
  spread(count, (share) => (share === 1 ? to : from * (to / from) ** share));

/** Strikes over the forward between two log-moneynesses, closest together within `core` of the money. */
export function aroundTheMoney(low: number, high: number, core: number, count: number): number[] {
  const [from, to] = [Math.asinh(low / core), Math.asinh(high / core)];
  return spread(count, (share) => Math.exp(core * Math.sinh(from + share * (to - from))));
}

/** The standard deviation of the log-price that the option at the money implies. */
export const deviationOf = (surface: Surface, expiry: number): number =>
  (surface.impliedVolatility({ strike: surface.forward(expiry), expiry }) || 0.2) * Math.sqrt(expiry);

export const merged = (...lists: (readonly number[])[]): number[] =>
  [...new Set(lists.flat())].sort((a, b) => a - b);
