// Simulated calibration problems, and a stand-in for the model that training can differentiate.
import { column, mean, mul, square, sub, type Expr } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { pauser } from '@kolmo/kernel/pause';
import { joined } from '@kolmo/math';
import { seededUniform } from '@kolmo/math/seeded';
import { defineObjective, mlp, train, type EngineOptions, type Fit, type Network } from '@kolmo/nn';
import { inUnit } from '../check.js';
import { Objective } from '../objective.js';
import type { CalibrationProblem } from '../problem.js';
import { areQuotable } from '../quotes/requoted.js';
import { thinned, type Rows } from '../rows.js';

export interface Simulation {
  /** The model's quotes at points of the unit cube: logarithms of their ratios to the given market's. */
  readonly points: Rows;
  readonly quotes: Rows;
  /** For the points whose quotes a market could show: the point, and where a calibration to them starts. */
  readonly targets: Rows;
  readonly starts: Rows;
  /** Of each quote's squared relative miss in the cost, at the given market. They add up to 1. */
  readonly shares: Float64Array;
}

/** A prime, so that the choice does not fall into step with the rows of a grid. */
const MOST_QUOTES = 17;
/** A quote below this share of the market's is as good as nothing. */
const LEAST_RATIO = 1e-3;

export async function simulate(
  problem: CalibrationProblem,
  count: number,
  { seed = 1, signal }: EngineOptions,
): Promise<Simulation> {
  const { space, volatilities } = problem;
  const { quotes: set, loss, parts } = problem.inner;
  const unit = loss === 'volatility' ? 'volatility' : 'value';
  const market = await inUnit(set, volatilities, 'volatility', unit);
  const chosen = thinned([...market.keys()], MOST_QUOTES);
  const sizes = Float64Array.from(chosen, (i) => {
    const size = { volatility: market[i], price: market[i] * set.priceUnit[i], 'relative-price': 1 }[loss];
    return set.weight[i] * size ** 2;
  });
  const total = sizes.reduce((sum, size) => sum + size);

  const [uniform, pause, objective] = [seededUniform(seed), pauser(signal), new Objective(parts)];
  const [points, quotes, targets, starts]: Float64Array[][] = [[], [], [], []];
  for (let k = 0; k < count; k++) {
    await pause();
    const point = Float64Array.from(space.free, uniform);
    const { values } = await objective.price(space.fromUnit(point), false);
    const priced = await inUnit(set, values, parts.unit, unit);
    const logs = Float64Array.from(chosen, (i) => Math.log(Math.max(priced[i] / market[i], LEAST_RATIO)));
    if (!logs.every(Number.isFinite)) continue;
    points.push(point);
    quotes.push(logs);
    const quoted = await inUnit(set, values, parts.unit, 'volatility');
    if (!areQuotable(quoted)) continue;
    targets.push(point);
    starts.push((await problem.withVolatilities(quoted)).onUnitCube().start);
  }
  if (targets.length < count / 10)
    refuse('bounds', 'must be narrower: the model gives no volatilities in most of its usual ranges');
  return { points, quotes, targets, starts, shares: sizes.map((size) => size / total) };
}

export type StandInParts = { readonly quotes: Network };
const STAND_IN = { hidden: [32, 32], batch: 128 };

export const centred = (point: Expr): Expr => sub(mul(3, point), 1.5);

/** A network from `centred` points to the simulation's quotes. */
export function trainStandIn(
  { points, quotes }: Simulation,
  steps: number,
  options: EngineOptions,
): Promise<Fit<StandInParts>> {
  const [inputs, outputs] = [points[0].length, quotes[0].length];
  const { hidden, batch } = STAND_IN;
  const objective = defineObjective({
    parts: { quotes: mlp({ inputs, hidden, outputs }) },
    loss: (parts) =>
      mean(square(sub(parts.quotes(centred(column('point', inputs))), column('quotes', outputs)))),
  });
  const columns = { point: joined(points), quotes: joined(quotes) };
  return train(objective, { ...options, rows: points.length, columns, steps, batch });
}
