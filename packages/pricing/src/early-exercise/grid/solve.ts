// One pass from expiry back to today on one mesh.
import { beforeDividend, exercise, smoothedPayoff } from './events.js';
import { certainPath, type Problem } from './problem.js';
import { growthAt, type SpotMesh, spotsAt } from './spot-mesh.js';
import { ROUNDING, Stepper } from './stepper.js';

export interface Solution {
  readonly price: number;
  readonly delta: number;
  readonly gamma: number;
  /** If today's spot is exercised, how much the mesh may be hiding of a value in waiting. */
  readonly doubt: number;
  /** Nodes times passes over them. */
  readonly work: number;
}

/** Added to the payoff, so that its zeros never decay into subnormal numbers, which are very slow. */
const DUST = 1e-150;

/** A dividend on the day of expiry comes first, and only an American holder can act before it. */
function valuesAtExpiry(
  problem: Problem,
  mesh: SpotMesh,
  spots: Float64Array,
  dividend: number,
): Float64Array {
  const { payoff } = problem;
  if (dividend === 0) return smoothedPayoff(payoff.at, mesh.breaks, spots);
  const pays = (cum: Float64Array): Float64Array => {
    const values = payoff.at(cum.map((spot) => Math.max(spot - dividend, 0)));
    if (problem.exercise === 'any time') exercise(values, payoff.at(cum), false);
    return values;
  };
  return smoothedPayoff(pays, [...mesh.breaks, ...[0, ...mesh.breaks].map((x) => x + dividend)], spots);
}

/** 1 if the values at the top of the mesh grow with the spot as a call's do, and 0 if they are flat. */
function topElasticity(values: Float64Array, spots: Float64Array): number {
  const last = spots.length - 1;
  const elasticity = (1 - values[last - 1] / values[last]) / (1 - spots[last - 1] / spots[last]);
  return elasticity > 0 ? Math.min(elasticity, 1) : 0;
}

function readAt(
  centre: number,
  spots: Float64Array,
  values: Float64Array,
  pays?: Float64Array,
): Omit<Solution, 'work'> {
  const [below, above] = [spots[centre] - spots[centre - 1], spots[centre + 1] - spots[centre]];
  const [down, value, up] = values
    .subarray(centre - 1, centre + 2)
    .map((x) => (Math.abs(x) < DUST * 1e30 ? 0 : x));
  const [left, right] = [(value - down) / below, (up - value) / above];
  // Without volatility the nodes are so close that rounding alone would show as a gamma.
  const isBent =
    Math.abs(right - left) * below > ROUNDING * Math.max(Math.abs(value), Math.abs(left) * spots[centre]);
  const isExercised = pays && value <= pays[centre];
  return {
    price: value,
    delta: (left * above + right * below) / (below + above),
    gamma: isBent ? (2 * (right - left)) / (below + above) : 0,
    doubt: isExercised ? Math.max(down - pays[centre - 1], up - pays[centre + 1], 0) / 4 : 0,
  };
}

/** `times` rise from 0 to the expiry and include every date of the problem. */
export function solve(problem: Problem, mesh: SpotMesh, level: number, times: readonly number[]): Solution {
  const { payoff, volatility } = problem;
  const { follow } = mesh;
  const { spots, centre } = spotsAt(mesh, problem, level);
  const path = certainPath(problem, times);
  const growth = follow > 0 ? growthAt(problem, times) : undefined;
  /** The nodes at time k, before (0) or after (1) its dividend, or `share` of the way back to time k - 1. */
  const nodesAt = (k: number, side: 0 | 1, share = 0): Float64Array => {
    if (!growth) return spots;
    const scale = (growth[k][side] ** (1 - share) * (growth[k - 1]?.[1] ?? 1) ** share) ** follow;
    return spots.map((spot) => spot * scale);
  };
  const fixedPays = growth ? undefined : payoff.at(spots);
  const paysAt = (k: number, side: 0 | 1, share = 0): Float64Array =>
    fixedPays ?? payoff.at(nodesAt(k, side, share));

  const isAmerican = problem.exercise === 'any time';
  const exerciseTimes = new Set(isAmerican ? [] : problem.exercise);
  // While waiting never earns the holder interest, a put is exercised below one spot and a call above one.
  const isOneSided =
    payoff.sign !== undefined &&
    path.every((point) => (payoff.sign! > 0 ? point.dividendYield : point.rate) >= 0);
  const stepper = new Stepper(spots, payoff.sign === 1 ? 'high' : 'low');
  const last = times.length - 1;
  let values = valuesAtExpiry(problem, mesh, nodesAt(last, 0), path[last].dividend);
  for (let i = 0; i < values.length; i++) values[i] += DUST;
  const elasticity = topElasticity(values, spots);

  for (let k = last, lastDrift = NaN; k > 0; k--) {
    const { rate, dividendYield } = path[k];
    const length = times[k] - times[k - 1];
    const drift = (1 - follow) * (rate - dividendYield);
    if (typeof volatility !== 'number') {
      const middle = { time: times[k] - length / 2, rate, dividendYield };
      stepper.setCoefficients(volatility.at(nodesAt(k, 0, 0.5), middle), drift);
    } else if (drift !== lastDrift) stepper.setCoefficients(volatility, (lastDrift = drift));
    const floor = isAmerican ? (share: number): Float64Array => paysAt(k, 0, share) : undefined;
    stepper.step(values, { length, rate, topRate: rate - elasticity * drift, floor, isOneSided });

    const { time, dividend } = path[k - 1];
    if (exerciseTimes.has(time)) exercise(values, paysAt(k - 1, 1), time > 0);
    if (dividend > 0) {
      values = beforeDividend(values, nodesAt(k - 1, 1), nodesAt(k - 1, 0), dividend);
      if (isAmerican) exercise(values, paysAt(k - 1, 0), true);
    }
  }
  const found = readAt(centre, spots, values, isAmerican ? paysAt(0, 1) : undefined);
  return { ...found, work: spots.length * stepper.passes };
}
