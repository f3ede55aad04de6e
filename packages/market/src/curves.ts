import { InputError } from '@kolmo/kernel/errors';
import { monotoneSlopes } from './monotone-cubic.js';

export const INTERPOLATIONS = ['linear', 'log-linear', 'monotone-cubic'] as const;

/** `linear` and `monotone-cubic` join zero rates. `log-linear` joins discount factors: forwards are stepwise. */
export type Interpolation = (typeof INTERPOLATIONS)[number];

/**
 * Continuously compounded zero rates, flat before the first time. After the last, a `linear` curve keeps its
 * zero rate and the others keep their forward rate.
 */
export interface ZeroCurve {
  /** Years from today, increasing. */
  readonly times: readonly number[];
  readonly rates: readonly number[];
  /** `linear` by default. */
  readonly interpolation?: Interpolation | undefined;
}

/** An interest rate or dividend yield: one continuous rate for all times, or a zero curve. */
export type Rate = number | ZeroCurve;

/** A zero rate and its derivative in time. */
type Point = readonly [zero: number, slope: number];

/** The curve between nodes `i` and `i + 1`. */
type Piece = (curve: ZeroCurve, i: number, time: number) => Point;

const PIECES: Record<Interpolation, Piece> = {
  linear({ times, rates }, i, time) {
    const [rise, width] = [rates[i + 1] - rates[i], times[i + 1] - times[i]];
    return [rates[i] + (rise * (time - times[i])) / width, rise / width];
  },
  'log-linear'({ times, rates }, i, time) {
    const forward = (rates[i + 1] * times[i + 1] - rates[i] * times[i]) / (times[i + 1] - times[i]);
    return atFlatForward(times[i], rates[i], forward, time);
  },
  'monotone-cubic'(curve, i, time) {
    const { times, rates } = curve;
    const slopes = slopesOf(curve);
    const [width, along] = [times[i + 1] - times[i], time - times[i]];
    const secant = (rates[i + 1] - rates[i]) / width;
    const square = (3 * secant - 2 * slopes[i] - slopes[i + 1]) / width;
    const cube = (slopes[i] + slopes[i + 1] - 2 * secant) / width ** 2;
    return [
      rates[i] + along * (slopes[i] + along * (square + along * cube)),
      slopes[i] + along * (2 * square + 3 * along * cube),
    ];
  },
};

function atFlatForward(from: number, zero: number, forward: number, time: number): Point {
  if (time === 0) return [forward, 0];
  const excess = ((zero - forward) * from) / time;
  return [forward + excess, -excess / time];
}

const splines = new WeakMap<ZeroCurve, ZeroCurve & { readonly slopes: readonly number[] }>();

function slopesOf(curve: ZeroCurve): readonly number[] {
  const { times, rates } = curve;
  const known = splines.get(curve);
  // A caller may have bumped a node in place since the last time.
  const isCurrent = (time: number, i: number): boolean =>
    time === known!.times[i] && rates[i] === known!.rates[i];
  if (known?.times.length === times.length && times.every(isCurrent)) return known.slopes;
  const slopes = monotoneSlopes(times, rates);
  splines.set(curve, { times: [...times], rates: [...rates], slopes });
  return slopes;
}

/** Whether a curve holds continuous zero rates in the market's day count, whatever its times are. */
export function hasZeroRates(curve: object): boolean {
  const { rates, compounding, dayCount } = curve as Record<string, unknown>;
  return rates !== undefined && compounding === undefined && dayCount === undefined;
}

/** At a node, the piece that ends there or the one that starts there. */
type Side = 'before' | 'after';

function pointAt(curve: ZeroCurve, time: number, side: Side = 'after'): Point {
  const point = hasZeroRates(curve) ? interpolate(curve, time, time > 0 ? side : 'after') : undefined;
  // A tenor or a date among the times makes the arithmetic NaN.
  if (point && (!Number.isNaN(point[0]) || Number.isNaN(time))) return point;
  throw new InputError(
    'A curve is read in years. Pass its market through resolveMarket, and a time through yearsTo.',
  );
}

function interpolate(curve: ZeroCurve, time: number, side: Side): Point {
  const { times, rates, interpolation = 'linear' } = curve;
  const piece = PIECES[interpolation];
  let [low, high] = [0, times.length - 1];
  const isAhead = (node: number): boolean => (side === 'after' ? time < node : time <= node);
  if (isAhead(times[low]) || low === high) return [rates[low], 0];
  if (side === 'after' ? time >= times[high] : time > times[high]) {
    if (interpolation === 'linear') return [rates[high], 0];
    const [, slope] = piece(curve, high - 1, times[high]);
    return atFlatForward(times[high], rates[high], rates[high] + slope * times[high], time);
  }
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (isAhead(times[middle])) high = middle;
    else low = middle;
  }
  return piece(curve, low, time);
}

/** The continuously compounded rate from today to `time`, in years. */
export function zeroRate(rate: Rate, time: number): number {
  return typeof rate === 'number' ? rate : pointAt(rate, time)[0];
}

/**
 * The rate for an instant at `time`: f(0, t) = -d log P(0, t) / dt. It may jump at a node, where theta needs the
 * value `before`, because a date draws nearer.
 */
export function instantaneousForward(rate: Rate, time: number, side: Side = 'after'): number {
  if (typeof rate === 'number') return rate;
  const [zero, slope] = pointAt(rate, time, side);
  return zero + slope * time;
}

/** The constant rate over [start, end] that reproduces the curve: the drift of one simulation step. */
export function forwardRate(rate: Rate, start: number, end: number): number {
  if (typeof rate === 'number' || end === start) return instantaneousForward(rate, start);
  return (zeroRate(rate, end) * end - zeroRate(rate, start) * start) / (end - start);
}

/** The curve moved up by `shift` at all times, as for rho. */
export function shiftRate(rate: Rate, shift: number): Rate {
  if (typeof rate === 'number') return rate + shift;
  return { ...rate, rates: rate.rates.map((value) => value + shift) };
}
