// Black-Scholes call prices from five inputs, for learners to fit. Learners see the unit cube.
import { blackScholesCalls } from '@kolmo/jobs/testbed';

const { domain, prices } = blackScholesCalls;
type Name = keyof typeof domain;

const BASES: Record<Name, number> = { spot: 2, expiry: 3, volatility: 5, rate: 7, dividendYield: 11 };

export interface Calls {
  readonly domain: Record<Name, number[]>;
  readonly inputs: Record<Name, Float64Array>;
  readonly values: Float64Array;
}

const each = <Value>(make: (name: Name) => Value): Record<Name, Value> =>
  Object.fromEntries(Object.keys(BASES).map((name) => [name, make(name as Name)])) as Record<Name, Value>;

const radicalInverse = (n: number, base: number): number =>
  n === 0 ? 0 : ((n % base) + radicalInverse(Math.floor(n / base), base)) / base;

/** At the plain Halton points from number `first` on. */
export async function calls(first: number, count: number): Promise<Calls> {
  const inputs = each((name) =>
    new Float64Array(count).map((_, i) => radicalInverse(first + i, BASES[name])),
  );
  const terms = each((name) =>
    inputs[name].map((u) => domain[name][0] + (domain[name][1] - domain[name][0]) * u),
  );
  return { domain: each(() => [0, 1]), inputs, values: await prices(terms) };
}

export const testCalls = (count: number = 100_000): Promise<Calls> => calls(200_001, count);
