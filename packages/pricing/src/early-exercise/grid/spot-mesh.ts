// The nodes in the spot: closest at today's spot, which is one of them. Each level halves the spacing.
import { certainPath, type PathPoint, type Problem } from './problem.js';
import { eventsOf, type TimeMesh, timesAt } from './time-mesh.js';

/** Node k is at spot x exp(width x sinh(k x spacing)), for k from -below to above at level 0. */
export interface SpotMesh {
  readonly width: number;
  readonly below: number;
  readonly above: number;
  /**
   * The nodes move with this power of the forward. It is 0 unless the drift outruns the diffusion,
   * which fixed nodes would smear.
   */
  readonly follow: number;
  /** Where the payoff has a kink or a jump. */
  readonly breaks: readonly number[];
}

const SPACING = 0.16;
/** In standard deviations: how far the mesh reaches, and how far the forward may stray from its centre. */
const REACH = 6.5;
const STRAY = 3;
/** In logs. Beyond the largest, any payoff is as good as linear. */
const LEAST_REACH = 1e-4;
const LARGEST_REACH = 20;
/** Dividends may take the forward to zero, but the mesh follows it only to this share of its level. */
const LEAST_SHARE = 1e-3;

/** The standard deviation of the log at expiry, if the volatility stayed what it is at one spot. */
function deviationAt(problem: Problem, samples: readonly PathPoint[], spot: number): number {
  const { volatility, expiry } = problem;
  if (typeof volatility === 'number') return volatility * Math.sqrt(expiry);
  let variance = 0;
  for (let k = 1; k < samples.length; k++) {
    const length = samples[k].time - samples[k - 1].time;
    const middle = { ...samples[k], time: samples[k].time - length / 2 };
    variance += volatility.at(Float64Array.of(spot), middle)[0] ** 2 * length;
  }
  return Math.sqrt(variance);
}

/** How far the log of the spot can diffuse up (1) or down (-1). */
function reachOf(problem: Problem, samples: readonly PathPoint[], direction: number): number {
  const strides = 2 * REACH;
  let [reach, least] = [0, Infinity];
  for (let k = 0; k < strides && reach < LARGEST_REACH; k++) {
    const deviation = deviationAt(problem, samples, problem.spot * Math.exp(direction * reach));
    reach += (REACH * deviation) / strides;
    least = Math.min(least, deviation);
  }
  return Math.min(Math.max(reach + least ** 2 / 2, LEAST_REACH), LARGEST_REACH);
}

/** The spot without volatility over today's spot, just before and just after each time's dividend. */
export function growthAt(problem: Problem, times: readonly number[], start = 1): [cum: number, ex: number][] {
  let withoutDividends = start;
  return certainPath(problem, times, start * problem.spot).map((point, k) => {
    withoutDividends *= Math.exp((point.rate - point.dividendYield) * (point.time - (times[k - 1] ?? 0)));
    const share = (level: number): number => Math.max(level / problem.spot, LEAST_SHARE * withoutDividends);
    return [share(point.cumDividend), share(point.exDividend)];
  });
}

export function spotMesh(problem: Problem, steps: TimeMesh): SpotMesh {
  const { spot, expiry, dividends } = problem;
  const times = [...new Set([0, ...dividends.map(({ time }) => time), expiry])];
  const logPath = (start: number): number[] => growthAt(problem, times, Math.exp(start)).flat().map(Math.log);
  const samples = typeof problem.volatility === 'number' ? [] : certainPath(problem, timesAt(steps, 1));
  const deviation = deviationAt(problem, samples, spot);
  const centre = logPath(0);
  const stray = Math.max(...centre.map(Math.abs));
  const follow = stray > STRAY * deviation ? 1 - (STRAY * deviation) / stray : 0;

  const [lows, highs] = [-1, 1].map((direction) => logPath(direction * reachOf(problem, samples, direction)));
  const inFrame = (path: number[]): number[] => path.map((x, k) => x - follow * centre[k]);
  const [low, high] = [Math.min(...inFrame(lows)), Math.max(...inFrame(highs))];
  // A kink that comes soon is still sharp today.
  const sharpness = Math.max(Math.min(2 * Math.sqrt(eventsOf(problem)[0] / expiry), 1), 0.25);
  const width = sharpness * Math.min(Math.max(0.7 * deviation, LEAST_REACH / 10), 1);
  const count = (distance: number): number => Math.ceil(Math.asinh(distance / width) / SPACING);
  const breaks = problem.payoff.breaks(
    spot * Math.exp(Math.min(...lows)),
    spot * Math.exp(Math.max(...highs)),
  );
  return { width, below: count(-low), above: count(high), follow, breaks };
}

export function spotsAt(
  mesh: SpotMesh,
  problem: Problem,
  level: number,
): { spots: Float64Array; centre: number } {
  const centre = mesh.below * 2 ** level;
  const spots = new Float64Array((mesh.below + mesh.above) * 2 ** level + 1);
  const spacing = SPACING / 2 ** level;
  for (let k = 0; k < spots.length; k++) {
    spots[k] = problem.spot * Math.exp(mesh.width * Math.sinh((k - centre) * spacing));
  }
  // Dividends can take the spot to zero, where it stays, as it does on the first node.
  if (problem.dividends.length > 0) spots[0] *= 1e-9;
  // A formula may be exercised just at a cap or a jump, which only a node there can see.
  if (problem.exercise === 'any time' && problem.payoff.sign === undefined && mesh.follow === 0) {
    for (const point of mesh.breaks) moveNodeTo(point, spots, centre, problem);
  }
  return { spots, centre };
}

/** The node lands a hair to the side of `point` that pays more. */
function moveNodeTo(point: number, spots: Float64Array, centre: number, { payoff }: Problem): void {
  const above = spots.findIndex((spot) => spot > point);
  if (above < 1 || Math.abs(point / spots[centre] - 1) < 1e-9) return;
  const isLowerNearer = point - spots[above - 1] < spots[above] - point;
  const node = above === centre || (isLowerNearer && above - 1 !== centre) ? above - 1 : above;
  const sides = Float64Array.of(point * (1 - 1e-12), point * (1 + 1e-12));
  const [left, right] = payoff.at(sides);
  spots[node] = sides[left > right ? 0 : 1];
}
