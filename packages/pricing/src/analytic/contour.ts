// Chooses the path of the Fourier integral for a few neighbouring strikes, inside the kernel.
//
// With k = ln(K / F), the integral of exp(logMoment(z) + k (1 - z)) / (2 pi i z (z - 1)) up a path is the call
// over F if the path crosses the real axis right of 1, the put left of 0, and the call minus 1 in between.
// Crossing near the saddle point avoids cancellation. The path is the hyperbola z = centre + radius sin(tilt + i y),
// on which the trapezoid rule in y converges as exp(-2 pi d / step), if the tilt may vary by d either way.
import { abs, add, and, atan2, complex, constant, cos, div, exp, formula, gather } from '@kolmo/kernel';
import { largest, loop, lt, max, min, mul, neg, not, or, select, sin, stack, sub } from '@kolmo/kernel';
import type { Complex, Expr, Value } from '@kolmo/kernel';
import type { Law } from './characteristic.js';

/** The log of the integrand may rise this far above the saddle over the range of tilts. */
export const RISE = 4;
/** A Gaussian stops decaying at a tilt of pi / 4. */
const LARGEST_TILT = 0.66;
const LEAST_OPENING = 0.02;
/** With less room than this beyond its pole, the path crosses between the poles. */
const LEAST_ROOM = 0.02;
/** The saddle is sought between these distances from the pole. */
const [NEAREST, FURTHEST] = [1e-3, 1e7];
const SADDLE_STEPS = 11;
const EDGE_STEPS = 6;

export interface Strikes {
  /** 1 if the options are calls, -1 if they are puts. */
  readonly side: Expr;
  /** The range of ln(K / F). */
  readonly lowest: Expr;
  readonly highest: Expr;
}

export interface Contour {
  /** Where the path crosses the real axis. */
  readonly crossing: Expr;
  readonly isBetweenPoles: Expr;
  /** The radius times the sine and the cosine of the tilt. */
  readonly across: Expr;
  readonly along: Expr;
  /** d above, as the step is chosen for. Where the proven one is nearly 0, a larger one is hoped for. */
  readonly opening: Expr;
  readonly provenOpening: Expr;
  /** By how much the log of the integrand exceeds that of the smallest price, at worst. */
  readonly excess: Expr;
}

const MEASURES = ['crossing', 'across', 'along', 'opening', 'provenOpening', 'excess'] as const;
export const PACKED_CONTOUR_LENGTH = MEASURES.length + 1;

/** As one vector, to pass from one kernel to another. */
export const packContour = (contour: Contour): Expr =>
  stack([select(contour.isBetweenPoles, 1, 0), ...MEASURES.map((name) => contour[name])]);

export function unpackContour(packed: Expr): Contour {
  const measures = Object.fromEntries(MEASURES.map((name, j) => [name, gather(packed, j + 1)]));
  return { ...measures, isBetweenPoles: lt(0, gather(packed, 0)) } as Contour;
}

type Crossings = readonly [low: Expr, high: Expr];

/** The real interval around the saddle on which the integrand stays within `RISE` of its least value. */
function crossingRange(law: Law, side: Expr, k: Expr, isBetweenPoles: Expr): Crossings {
  const direction = select(isBetweenPoles, neg(side), side);
  const orderAt = (distance: Value): Expr => add(max(side, 0), mul(direction, distance));
  const probe = (distance: Expr): Record<'isAllowed' | 'height' | 'slope', Expr> => {
    const p = orderAt(distance);
    // A small step off the axis gives the slope along with the value.
    const offset = mul(1e-4, distance);
    const z = complex.of(p, offset);
    const { re: exact, im } = law.logMoment(z);
    const re = law.envelope?.(z) ?? exact;
    const isOutside = and(not(isBetweenPoles), law.hasMoment?.(p) ?? constant(false));
    return {
      isAllowed: or(and(isBetweenPoles, lt(distance, 1)), isOutside),
      height: formula('re - k * p - log(abs(p * (p - 1)))', { re, k, p }),
      slope: mul(direction, formula('im / offset - k - (2 * p - 1) / (p * (p - 1))', { im, offset, k, p })),
    };
  };
  const saddle = loop({
    count: SADDLE_STEPS,
    state: { distance: NEAREST, height: Infinity, stride: Math.log(FURTHEST / NEAREST) / 2 },
    step: ({ distance, height, stride }) => {
      const next = mul(distance, exp(stride));
      const there = probe(next);
      // Where a function oscillates, that step can span a whole turn and give the slope the wrong sign.
      const isLower = law.envelope ? lt(there.height, height) : constant(true);
      const moves = and(there.isAllowed, lt(there.slope, 0), isLower);
      return {
        distance: select(moves, next, distance),
        height: select(moves, there.height, height),
        stride: mul(0.5, stride),
      };
    },
  });
  // Both edges at once: towards the pole, and up to three times as far the other way.
  const firstStride = mul(saddle.distance, stack([-0.5, 1.5]));
  const edges = loop({
    count: EDGE_STEPS,
    state: { distance: mul(saddle.distance, stack([0.99, 1])), stride: firstStride },
    step: ({ distance, stride }) => {
      const next = add(distance, stride);
      const there = probe(next);
      const moves = and(there.isAllowed, lt(there.height, add(saddle.height, RISE)));
      return { distance: select(moves, next, distance), stride: mul(0.5, stride) };
    },
  }).distance;
  const [inner, outer] = [orderAt(gather(edges, 0)), orderAt(gather(edges, 1))];
  return [min(inner, outer), max(inner, outer)];
}

/** The least and greatest tilt at which the integrand of every strike still decays far from the axis. */
function tiltRange(
  law: Law,
  { lowest, highest }: Strikes,
  { re, im: drift }: Complex,
): readonly [Expr, Expr] {
  // Far up, logMoment is nearly z (drift + i decay), both here scaled by the height.
  const limit = (opposing: Expr): Expr => min(mul(0.92, atan2(abs(re), opposing)), LARGEST_TILT);
  const rightward = limit(sub(drift, mul(FURTHEST, lowest)));
  const leftward = limit(sub(mul(FURTHEST, highest), drift));
  const narrower = min(leftward, rightward);
  return law.isAnalytic ? [neg(leftward), rightward] : [neg(narrower), narrower];
}

/** Points on the edge of the range of tilts, by their distance from the path over that on the real axis. */
const PROBES = [1, 1.1, 1.4, 2, 3, 5, 8, 14, 25, 50, 120, 400];
const [MOST_NARROWINGS, NARROWING] = [12, 0.6];

/**
 * Narrows the range of tilts around a vertical path until the integrand stays low along both of its edges. In the
 * limit the edges are vertical too, where it cannot exceed its value on the real axis.
 */
function probedOpening(law: Law, { lowest, highest }: Strikes, [low, high]: Crossings, widest: Expr): Expr {
  const [middle, half] = [mul(0.5, add(low, high)), mul(0.5, sub(high, low))];
  const [cosh, sinh] = [stack(PROBES), stack(PROBES.map((x) => Math.sqrt(x * x - 1)))];
  const isLow = (opening: Expr, side: number, k: Expr): Expr => {
    const z = complex.of(
      add(middle, mul(side, half, cosh)),
      mul(div(mul(half, cos(opening)), sin(opening)), sinh),
    );
    const heights = sub(law.envelope!(z), mul(k, z.re));
    return lt(largest(select(lt(heights, add(gather(heights, 0), 1)), 0, 1)), 0.5);
  };
  return loop({
    count: MOST_NARROWINGS,
    state: { opening: widest, isOpen: 1 },
    while: ({ isOpen }) => lt(0, isOpen),
    step({ opening }) {
      const holds = and(isLow(opening, 1, lowest), isLow(opening, -1, highest));
      return { opening: select(holds, opening, mul(NARROWING, opening)), isOpen: select(holds, 0, 1) };
    },
  }).opening;
}

export function chooseContour(law: Law, strikes: Strikes): Contour {
  const { side, lowest, highest } = strikes;
  const beyondPole = add(max(side, 0), mul(side, LEAST_ROOM));
  const middle = mul(0.5, add(lowest, highest));
  const midway = law.logMoment(complex.of(0.5, stack([0, FURTHEST])));
  // With a variance this large the option is worth much of its upper bound, and the saddle is between the poles.
  const variance = mul(-8, gather(midway.re, 0));
  const isDear = formula('variance > 2 * max(abs(middle), 1)', { variance, middle });
  const isBetweenPoles = or(isDear, not(law.hasMoment?.(beyondPole) ?? constant(false)));
  const [low, high] = crossingRange(law, side, middle, isBetweenPoles);
  const tilts = tiltRange(law, strikes, complex.of(gather(midway.re, 1), gather(midway.im, 1)));
  const tilt = mul(0.5, add(...tilts));
  const decaying = mul(0.5, sub(tilts[1], tilts[0]));
  const hoped = max(decaying, LEAST_OPENING);
  const opening = law.envelope ? probedOpening(law, strikes, [low, high], hoped) : hoped;
  const provenOpening = law.envelope ? opening : decaying;
  const [least, greatest] = [sub(tilt, opening), add(tilt, opening)];
  const radius = div(sub(high, low), sub(sin(greatest), sin(least)));
  // The outer strikes have their saddles elsewhere. This is what that costs them if the integrand is Gaussian.
  const shift = mul(0.25, sub(highest, lowest), sub(high, low));
  return {
    crossing: add(low, mul(radius, sub(sin(tilt), sin(least)))),
    isBetweenPoles,
    across: mul(radius, sin(tilt)),
    along: mul(radius, cos(tilt)),
    opening,
    provenOpening,
    excess: formula('rise + shift + shift^2 / (4 * rise)', { shift, rise: RISE }),
  };
}
