// What the fit assumes where quotes are silent or noisy: a layout, a first guess and penalties on roughness.
import { percentile } from '@kolmo/math';
import { placeOf, type Smile } from '../method.js';
import { coordinateOf, type Layout } from './local-spline.js';

const SPACING = 0.3;
/** Local volatility over implied volatility. */
const CEILING = 7;
const MOST_SLICES = 48;
/** Coordinates that the knots always cover, and never pass. */
const COVER = { least: 1, most: 4 };
/** Of the squared derivatives of log-volatility, across the strikes and along the logarithm of time. */
const WEIGHTS = { curvature: 0.1, slope: 0.03, twist: 2, drift: 0.5, ending: 100, excess: 100 };

/** The square of the sum of `factors` times the coefficients at `places`. */
export interface Penalty {
  readonly places: readonly number[];
  readonly factors: readonly number[];
  /** If given, only the part of the sum above this counts. */
  readonly allowance?: number;
}

/** A slice midway between expiries decides the variance between them. Slices at the expiries would zigzag. */
export function layoutOf(smiles: readonly Smile[]): Layout {
  const count = Math.min(smiles.length, MOST_SLICES);
  const ends = Array.from(
    { length: count },
    (_, i) => smiles[Math.ceil(((i + 1) * smiles.length) / count) - 1].time,
  );
  const times = Float64Array.from([...ends.map((end, i) => (end + (ends[i - 1] ?? 0)) / 2), ends.at(-1)!]);
  const level = percentile(
    smiles.map((smile) => smile.level),
    0.5,
  );
  const reach = (side: number): number => {
    const furthest = smiles.map(
      ({ points, time }) => side * coordinateOf(points.at(side < 0 ? 0 : -1)!.x, level * Math.sqrt(time)),
    );
    return Math.ceil(Math.min(Math.max(COVER.least, ...furthest) + SPACING, COVER.most) / SPACING);
  };
  const scales = times.map((time) => level * Math.sqrt(Math.max(time, smiles[0].time)));
  return { times, scales, from: -SPACING * reach(-1), spacing: SPACING, size: reach(-1) + reach(1) + 3 };
}

/** For each coefficient, the logarithm of the nearby implied volatility, with its skew multiplied by `steepness`. */
function impliedNear(
  { times, scales, from, spacing, size }: Layout,
  smiles: readonly Smile[],
  steepness: number,
): Float64Array {
  const expiries = smiles.map(({ time }) => time);
  const guess = new Float64Array(times.length * size);
  times.forEach((time, slice) => {
    const { points, level } =
      smiles[Math.min(placeOf(expiries, time) + Number(time > expiries[0]), smiles.length - 1)];
    const coordinates = points.map(({ x }) => coordinateOf(x, scales[slice]));
    const logarithms = points.map(({ volatility }) => Math.log(volatility / level));
    for (let m = 0; m < size; m++) {
      let [total, weights] = [0, 0];
      for (let at = 0; at < points.length; at++) {
        const distance = (coordinates[at] - from - (m - 1) * spacing) / 0.4;
        const closeness = 1 / (1 + distance * distance);
        const weight = (closeness * closeness * closeness * closeness) / points[at].width;
        total += weight * logarithms[at];
        weights += weight;
      }
      guess[slice * size + m] = Math.log(level) + (steepness * total) / weights;
    }
  });
  return guess;
}

/** Local volatility has about twice the skew of implied volatility, and less far out. */
export const firstGuess = (layout: Layout, smiles: readonly Smile[]): Float64Array =>
  impliedNear(layout, smiles, 1.5);

/**
 * A diffusion imitates the jumps in short-dated quotes by a wing of many hundred percent, which a simulation can
 * follow only in tiny steps. So local volatility is penalised above a multiple of the implied volatility nearby.
 */
export const ceilingsOf = (layout: Layout, smiles: readonly Smile[]): Penalty[] =>
  Array.from(impliedNear(layout, smiles, 1), (implied, at) => {
    const factor = Math.sqrt(WEIGHTS.excess);
    return { places: [at], factors: [factor], allowance: factor * (implied + Math.log(CEILING)) };
  });

export function penaltiesOf({ times, spacing, size }: Layout, smoothing: number): Penalty[] {
  const penalties: Penalty[] = [];
  const add = (weight: number, places: number[], factors: number[]): void => {
    penalties.push({ places, factors: factors.map((factor) => factor * Math.sqrt(smoothing * weight)) });
  };
  const gapBefore = (slice: number): number => Math.max(Math.log(times[slice] / times[slice - 1]), 0.01);
  times.forEach((_, slice) => {
    for (let m = 0, at = slice * size; m < size; m++, at++) {
      if (m >= 1) add(WEIGHTS.slope / spacing, [at - 1, at], [-1, 1]);
      if (m >= 2) add(WEIGHTS.curvature / spacing ** 3, [at - 2, at - 1, at], [1, -2, 1]);
      if (slice === 0) continue;
      const [gap, before] = [gapBefore(slice), at - size];
      add((WEIGHTS.drift * spacing) / gap, [before, at], [-1, 1]);
      if (m >= 1) add(WEIGHTS.twist / (spacing * gap), [before - 1, before, at - 1, at], [1, -1, -1, 1]);
      if (slice < times.length - 1) continue;
      // No quote tells the last slice from the one before it, so it continues their trend.
      const trend = slice > 1 ? Math.min(gap / gapBefore(slice - 1), 1) : 0;
      add(WEIGHTS.ending / gap, [slice > 1 ? before - size : before, before, at], [trend, -1 - trend, 1]);
    }
  });
  return penalties;
}

/** The standard deviation of normal errors with the same median size. */
export const scatterOf = (errors: readonly number[]): number =>
  1.4826 * percentile(errors.map(Math.abs), 0.5);

/** The quotes' own noise in widths, from how far runs of five strikes are from a cubic. */
export function noiseOf(smiles: readonly Smile[]): number {
  const errors: number[] = [];
  for (const { points } of smiles) {
    const distinct = points.filter((point, at) => point.x !== points[at - 1]?.x);
    for (let at = 0; at + 5 <= distinct.length; at += 2) {
      const run = distinct.slice(at, at + 5);
      const factors = run.map(({ x }) =>
        run.reduce((factor, other) => (other.x === x ? factor : factor / (x - other.x)), 1),
      );
      const difference = run.reduce((total, { volatility }, m) => total + factors[m] * volatility, 0);
      errors.push(difference / Math.hypot(...run.map(({ width }, m) => factors[m] * width)));
    }
  }
  return errors.length > 0 ? Math.max(scatterOf(errors), 0.002) : 0.02;
}
