// Quadrature nodes for an option on one asset given the normal variable z that drives another.
import { gaussLegendre } from '@kolmo/math';

export interface Conditional {
  /** The option's forward is exp(logForward + slope z). */
  readonly logForward: number;
  readonly slope: number;
  /** What is left of the asset's deviation. */
  readonly deviation: number;
  /** Each strike is fixed + scale exp(otherDeviation z). */
  readonly strikes: readonly { readonly fixed: number; readonly scale: number }[];
  readonly otherDeviation: number;
  /** Where the integrand has a kink, if it is finite. */
  readonly kink: number;
}

/** The normal density has under 1e-18 of its mass beyond this many deviations. */
const REACH = 9;
const POINTS = 10;
const NARROWEST = 1e-11;

/**
 * Gauss-Legendre panels, halved until no option's moneyness changes by much within one. They crowd wherever an
 * option is near the money, however sharp a high correlation makes that place.
 */
export function conditionalNodes(option: Conditional): { nodes: number[]; weights: number[] } {
  const { logForward, slope, deviation, strikes, otherDeviation, kink } = option;
  const [from, to] = [Math.min(slope, 0) - REACH, Math.max(slope, otherDeviation) + REACH];
  const [far, unit] = [deviation * (REACH + deviation / 2), Math.min(2 * deviation, 1)];
  const moneyness = (z: number): number[] =>
    strikes.map(({ fixed, scale }) => {
      const strike = Math.max(fixed + scale * Math.exp(otherDeviation * z), 0);
      return Math.min(Math.max(logForward + slope * z - Math.log(strike), -far), far) / unit;
    });

  const rule = gaussLegendre(POINTS, 0, 1);
  const [nodes, weights]: number[][] = [[], []];
  const cover = (start: number, end: number): void => {
    const [width, first] = [end - start, moneyness(start)];
    const isRough =
      width * Math.max(otherDeviation, 1) > 1.5 ||
      moneyness(end).some((last, k) => Math.abs(last - first[k]) > 1);
    if (isRough && width > NARROWEST) {
      cover(start, start + width / 2);
      cover(start + width / 2, end);
      return;
    }
    nodes.push(...rule.nodes.map((node) => start + width * node));
    weights.push(...rule.weights.map((weight) => width * weight));
  };

  // Moneyness turns at most once, so with that place among the ends it cannot change unseen inside a panel.
  const turns = strikes.map(
    ({ fixed, scale }) => Math.log((slope * fixed) / (scale * (otherDeviation - slope))) / otherDeviation,
  );
  const ends = [from, to, ...[kink, ...turns].filter((z) => z > from && z < to)].sort((a, b) => a - b);
  for (let k = 1; k < ends.length; k++) cover(ends[k - 1], ends[k]);
  return { nodes, weights };
}
