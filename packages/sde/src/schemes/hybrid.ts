// The hybrid scheme of Bennedsen, Lunde and Pakkanen for rough Bergomi, in time linear in the steps.
//
// Y = √(2H) ∫ (t - s)^(H - 1/2) dZ takes its latest step exactly, from two normals, and each earlier one with
// the kernel's mean over it. Away from 0 the kernel is a sum of decaying exponentials,
//   t^(-γ) = ∫ exp(-x t) x^γ d ln x / Γ(γ),   γ = 1/2 - H,
// by the trapezoid rule, so a few factors hold the whole history. The second normal also takes the variance that
// the earlier steps lose, which gives v its exact distribution at the end of every step.
import { add, div, exp, gather, log, lookup, max, mul, parameter, sqrt } from '@kolmo/kernel';
import { square, sub, type Expr } from '@kolmo/kernel';
import { logGamma } from '@kolmo/math';
import type { Dynamics } from '../dynamics.js';
import { stepsOf, type TimeGrid } from '../grid.js';
import { type RoughBergomiModel, totalVariances } from '../models/rough-bergomi.js';
import { modelParameters, tabulatedFor, raiseInLogs } from './transitions.js';

const FACTORS = 14;
/** The rates of decay run from the first of these over the horizon to the second over the shortest step. */
const [SLOWEST, FASTEST] = [0.1, 6];

/** What each step reads, after its decays and gains. */
const COLUMNS = ['near', 'apart', 'variance', 'level'] as const;
const WIDTH = 2 * FACTORS + COLUMNS.length;

function exponentials(gamma: number, horizon: number, shortest: number): { rate: number; weight: number }[] {
  const first = SLOWEST / horizon;
  const spacing = Math.log(FASTEST / shortest / first) / (FACTORS - 2);
  const node = (rate: number): { rate: number; weight: number } => ({
    rate,
    weight: spacing * Math.exp(gamma * Math.log(rate) - logGamma(gamma)),
  });
  // All slower nodes count as one, with their total weight and mean rate.
  const weight = node(first).weight / Math.expm1(gamma * spacing);
  const rate = (first * Math.expm1(gamma * spacing)) / Math.expm1((1 + gamma) * spacing);
  return [
    { rate, weight },
    ...Array.from({ length: FACTORS - 1 }, (_, k) => node(first * Math.exp(k * spacing))),
  ];
}

/** Gassiat, "Weak error rates of numerical schemes for rough volatility", 2023. */
export const hybridOrder = ({ hurst }: RoughBergomiModel): number => Math.min(3 * hurst + 0.5, 1);

export function hybridValues(
  { hurst, forwardVariance }: RoughBergomiModel,
  grid: TimeGrid,
): Record<string, number | Float64Array> {
  const steps = [...stepsOf(grid)];
  const horizon = grid.dates.at(-1) || 1;
  const shortest = steps.reduce((least, [start, end]) => Math.min(least, end - start || least), horizon);
  const nodes = exponentials(Math.max(0.5 - hurst, 1e-12), horizon, Math.max(shortest, 1e-5 * horizon));
  const curve = typeof forwardVariance === 'number' ? { times: [1], variances: [1] } : forwardVariance;
  const totals = totalVariances(curve, [0, ...steps.map(([, end]) => end)]);
  const scale = Math.sqrt(2 * hurst);

  const table = new Float64Array(steps.length * WIDTH);
  const covariance = new Float64Array(FACTORS * FACTORS);
  steps.forEach(([start, end], n) => {
    const dt = end - start;
    const decays = nodes.map(({ rate }) => Math.exp(-rate * dt));
    const gains = nodes.map(
      ({ rate, weight }) => dt && (scale * weight * -Math.expm1(-rate * dt)) / rate / dt ** 0.5,
    );
    let earlier = 0;
    for (let i = 0, at = 0; i < FACTORS; i++) {
      for (let j = 0; j < FACTORS; j++, at++) {
        earlier += covariance[at] *= decays[i] * decays[j];
        covariance[at] += gains[i] * gains[j];
      }
    }
    const [near, variance] = [(scale * dt ** hurst) / (hurst + 0.5), end ** (2 * hurst)];
    const apart = Math.sqrt(Math.max(variance - earlier - near ** 2, 0));
    const level = dt > 0 ? (totals[n + 1] - totals[n]) / dt : curve.variances[0];
    table.set([...decays, ...gains, near, apart, variance, level], n * WIDTH);
  });
  return { 'hybrid.table': table, 'table.hurst': hurst };
}

type Scalars = 'root' | 'level' | 'growth' | 'driven' | 'variance' | 'pending' | 'expected' | 'shock';

export function hybrid(
  { forwardVariance }: RoughBergomiModel,
  spot: Expr,
): Dynamics<Record<Scalars, Expr | number> & { factors: number[] }> {
  const [eta, rho] = modelParameters('eta', 'rho');
  const flatLevel = typeof forwardVariance === 'number' ? parameter('model.forwardVariance') : 1;
  const independent = sub(1, square(rho));
  const entry = (step: Expr | number, position: Expr | number): Expr =>
    lookup('hybrid.table', add(mul(step, WIDTH), position));
  const column = (step: Expr | number, name: (typeof COLUMNS)[number]): Expr =>
    entry(step, 2 * FACTORS + COLUMNS.indexOf(name));

  return {
    factors: 2,
    dateFactors: 1,
    exact: false,
    scalesWithSpot: true,
    asset: 'S',
    initial: {
      factors: Array<number>(FACTORS).fill(0),
      /** √(v / level) */
      root: 1,
      level: mul(flatLevel, column(0, 'level')),
      growth: 0,
      /** The integral of √v dZ. */
      driven: 0,
      /** The integral of v up to the last date, its part since then, and the expectation of both. */
      variance: 0,
      pending: 0,
      expected: 0,
      shock: 0,
    },
    step(state, { number, dt, rate, dividendYield }, normals) {
      const [z, other] = [gather(normals, 0), gather(normals, 1)];
      const level = mul(flatLevel, column(number, 'level'));
      const deviation = mul(sqrt(mul(level, dt)), state.root);
      const decayed = state.factors.map((factor, k) => mul(entry(number, k), factor));
      const Y = add(mul(column(number, 'near'), z), mul(column(number, 'apart'), other), ...decayed);
      const halfEta = mul(0.5, eta, tabulatedFor('hurst'));
      return {
        ...state,
        factors: decayed.map((factor, k) => add(factor, mul(entry(number, FACTORS + k), z))),
        root: exp(sub(mul(halfEta, Y), mul(square(halfEta), column(number, 'variance')))),
        level,
        growth: add(state.growth, mul(sub(rate, dividendYield), dt)),
        driven: add(state.driven, mul(deviation, z)),
        pending: add(state.pending, square(deviation)),
        expected: add(state.expected, mul(level, dt)),
      };
    },
    arrive: (state, _, normals) => ({
      ...state,
      variance: add(state.variance, state.pending),
      pending: 0,
      shock: add(state.shock, mul(sqrt(max(independent, 0)), sqrt(state.pending), gather(normals, 0))),
    }),
    observe({ root, level, growth, driven, variance, expected, shock }) {
      const given = add(growth, mul(rho, driven), mul(-0.5, square(rho), variance));
      const logReturn = add(given, shock, mul(-0.5, independent, variance));
      const price = mul(spot, exp(logReturn));
      return {
        variables: { S: price, v: mul(level, square(root)) },
        price,
        expectedPrice: mul(spot, exp(growth)),
        bridge: {
          heightAbove: (barrier) => sub(logReturn, log(div(barrier, spot))),
          raise: raiseInLogs,
          variance,
        },
        gaussian: {
          shock,
          variance: mul(independent, variance),
          forward: mul(spot, exp(given)),
          varianceSurprise: mul(independent, sub(variance, expected)),
        },
      };
    },
  };
}
