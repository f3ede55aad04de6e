// Black-Scholes call prices from five inputs, for learners to fit. Learners see the unit cube.
import { closedFormPrices } from '@kolmo/pricing';

const AXES = {
  spot: { base: 2, from: 70, to: 130 },
  expiry: { base: 3, from: 0.1, to: 2 },
  volatility: { base: 5, from: 0.1, to: 0.5 },
  rate: { base: 7, from: 0, to: 0.08 },
  dividendYield: { base: 11, from: 0, to: 0.05 },
};
type Name = keyof typeof AXES;

export interface Calls {
  readonly domain: Record<Name, number[]>;
  readonly inputs: Record<Name, Float64Array>;
  readonly values: Float64Array;
}

const each = <Value>(make: (name: Name) => Value): Record<Name, Value> =>
  Object.fromEntries(Object.keys(AXES).map((name) => [name, make(name as Name)])) as Record<Name, Value>;

const radicalInverse = (n: number, base: number): number =>
  n === 0 ? 0 : ((n % base) + radicalInverse(Math.floor(n / base), base)) / base;

/** At the plain Halton points from number `first` on. */
export async function calls(first: number, count: number): Promise<Calls> {
  const inputs = each((name) =>
    new Float64Array(count).map((_, i) => radicalInverse(first + i, AXES[name].base)),
  );
  const terms = each((name) =>
    inputs[name].map((u) => AXES[name].from + (AXES[name].to - AXES[name].from) * u),
  );
  const { price } = await closedFormPrices({ ...terms, right: 'call', strike: 100 });
  return { domain: each(() => [0, 1]), inputs, values: price };
}

export const testCalls = (count: number = 100_000): Promise<Calls> => calls(200_001, count);
