// The exercise boundary of an American put with strike 1, as formulas.
//
// The form is that of Andersen, Lake and Offengenden (High-performance American option pricing): with X the
// boundary at expiry, the square of the depth y = ln(X / boundary) is a polynomial in a root of the time left.
// Newton's method then makes the delta -1 at each Chebyshev node, in fewer passes than their fixed point.
import { abs, add, concat, div, dot, erfcx, exp, expm1, formula, gather, gradient, gt } from '@kolmo/kernel';
import {
  iota,
  largest,
  log,
  loop,
  lt,
  matVec,
  max,
  min,
  mul,
  neg,
  normalPdf,
  parameter,
} from '@kolmo/kernel';
import { broadcast, scatter, select, slice, sqrt, square, stopGradient, sub, unset } from '@kolmo/kernel';
import type { Expr, Value } from '@kolmo/kernel';
import { solveRows } from './elimination.js';
import type { Rule } from './rules.js';

/** A put that is exercised below one boundary: the rate is positive, or zero with a negative yield. */
export interface PutTerms {
  readonly rate: Expr;
  readonly dividendYield: Expr;
  readonly volatility: Expr;
  readonly expiry: Expr;
  readonly rule: Rule;
}

/** What moves the boundary, in the order of all lists of slopes. */
export const moversOf = (put: PutTerms): Expr[] => [put.volatility, put.rate, put.dividendYield];

export interface Boundary {
  /** ln X. */
  readonly logLimit: Expr;
  /** The time left at the last node. With more, the boundary is flat. */
  readonly horizon: Expr;
  /** At each node. */
  readonly depths: Expr;
  /** The depths over their first guess: a start for the boundary at a nearby volatility. */
  readonly shape: Expr;
  readonly converged: Expr;
  /** The derivatives of the depths by each mover, if asked for. */
  readonly slopes: readonly Expr[];
}

const MOST_STEPS = 16;
/** The boundary nears the perpetual one as exp(-decay x time), so this many decay times settle it. */
const SETTLED = 9;

type Frame = Pick<Boundary, 'logLimit' | 'horizon'>;

function scopeOf({ rate, dividendYield, volatility }: PutTerms): Record<string, Expr> {
  const drift = formula('rate - dividendYield - 0.5 * volatility^2', { rate, dividendYield, volatility });
  return { r: rate, q: dividendYield, sigma: volatility, drift };
}

function frameOf(put: PutTerms): Frame {
  const { rate, dividendYield, expiry } = put;
  const decay = formula('r + 0.5 * (drift / sigma)^2', scopeOf(put));
  return {
    logLimit: select(gt(dividendYield, rate), log(div(rate, dividendYield)), 0),
    horizon: stopGradient(min(expiry, div(SETTLED, decay))),
  };
}

/** The depths near expiry to leading order, bent towards that of the perpetual put. */
function firstGuess(put: PutTerms, { logLimit, horizon }: Frame): Expr {
  const time = mul(horizon, square(parameter('boundary.rootTimes', put.rule.nodes)));
  const scope = { ...scopeOf(put), logLimit, time, s: mul(put.volatility, sqrt(time)) };
  const early = formula(
    'max(0.64 * s, logLimit + s * sqrt(0.4 + log1p(sigma^2 / (25 * time * (max(r - q, 0) + r * s)^2))))',
    scope,
  );
  const perpetual = formula('logLimit + log1p(sigma^2 / (drift + root))', {
    ...scope,
    root: formula('sqrt(drift^2 + 2 * r * sigma^2)', scope),
  });
  // Rounding spoils the perpetual depth at a tiny volatility, where it is this.
  const thin = formula('0.5 * sigma^2 / (abs(r - q) + sigma * sqrt(r) + sigma^2)', scope);
  const last = select(lt(thin, 1e-3), thin, perpetual);
  return formula('early / sqrt(1 + (early / last)^2)', { early, last });
}

/** The normal distribution function, sharing its exponential with the density. */
export function normalBelow(d: Expr): Expr {
  const tail = mul(normalPdf(d), erfcx(abs(mul(d, Math.SQRT1_2))), Math.sqrt(Math.PI / 2));
  return select(lt(d, 0), tail, sub(1, tail));
}

/** `value` with a `slope` in `x` that is at hand, where its own derivative would be dear. */
const withSlope = (value: Expr, slope: Expr, x: Expr): Expr =>
  add(stopGradient(value), mul(stopGradient(slope), sub(x, stopGradient(x))));

/**
 * Zero when the delta on the boundary is -1 at `node`. With t the time ahead and d = d+(t, B(now) / B(then)):
 *
 *   exp(-q τ) N(d+(τ, B)) + q ∫ exp(-q t) N(d) dt = ∫ exp(-q t) n(d) (r / B(then) - q) / (σ √t) dt.
 *
 * It is the log of the two sides' ratio, which is nearly linear in the depths. t = τ sin² θ makes both smooth.
 * The first term is the integrand at one more point, where t is τ and B(then) the strike.
 */
function mismatch(put: PutTerms, { logLimit, horizon }: Frame, depths: Expr, node: Expr): Expr {
  const { rate: r, dividendYield: q, volatility: sigma } = put;
  const { nodes, points } = put.rule;
  const rule = (name: string): Expr => parameter(`boundary.${name}`, points + 1);
  const rootTime = mul(sqrt(horizon), gather(parameter('boundary.rootTimes', nodes), node));
  const entries = (points + 1) * nodes;
  const basis = slice(parameter('boundary.basis', nodes * entries), mul(node, entries), entries);
  const later = add(sqrt(max(matVec(basis, square(depths)), 0)), mul(logLimit, rule('isExpiry')));

  const time = square(rootTime);
  const pull = mul(formula('(r - q) / sigma + 0.5 * sigma', { r, q, sigma }), rootTime);
  const spread = mul(div(1, mul(sigma, rootTime)), rule('cosecants'));
  const d = add(mul(sub(later, gather(depths, node)), spread), mul(pull, rule('sines')));
  // Those of all nodes are computed before Newton's loop.
  const allAhead = mul(horizon, parameter('boundary.ahead', entries));
  const [ahead, fixed] = [allAhead, exp(mul(neg(q), allAhead))].map((all) =>
    slice(all, mul(node, points + 1), points + 1),
  );
  const discounts = withSlope(fixed, neg(mul(ahead, fixed)), q);
  const fall = expm1(later);
  const rateAtLimit = select(gt(q, r), q, r);
  const gain = add(sub(rateAtLimit, q), mul(rateAtLimit, withSlope(fall, add(fall, 1), later)));

  const chances = mul(discounts, normalBelow(d));
  const european = dot(rule('isExpiry'), chances);
  const held = mul(time, dot(rule('weights'), chances));
  const crossing = mul(time, dot(rule('weights'), mul(discounts, normalPdf(d), spread, gain)));
  const isPaid = gt(q, 0);
  const paid = mul(q, held);
  return log(div(add(european, select(isPaid, paid, 0)), sub(crossing, select(isPaid, 0, paid))));
}

/** What Newton's method takes off the depths, and then what a unit of each mover takes off them. */
function newtonStep(put: PutTerms, frame: Frame, depths: Expr, movers: readonly Expr[]): Expr[] {
  const { nodes } = put.rule;
  const width = nodes + 1 + movers.length;
  const system = loop({
    count: nodes,
    state: unset(nodes * width),
    step: (rows, node) => {
      const found = gradient(mismatch(put, frame, depths, node), [depths, ...movers]);
      const [byDepths, ...byMovers] = found.gradient;
      return scatter(rows, add(mul(node, width), iota(width)), concat(byDepths, found.value, ...byMovers));
    },
  });
  return solveRows(system, nodes);
}

export interface BoundarySearch {
  /** Rows where this fails cost nothing and give anything. */
  readonly isWanted: Expr;
  /** Starts the search. */
  readonly shape?: Value | undefined;
  readonly hasSlopes?: boolean | undefined;
}

export function solveBoundary(put: PutTerms, { isWanted, shape = 1, hasSlopes }: BoundarySearch): Boundary {
  const { nodes, lastStep } = put.rule;
  const frame = frameOf(put);
  const guess = firstGuess(put, frame);
  const movers = hasSlopes ? moversOf(put) : [];
  const start = select(isWanted, 1, 0);
  const found = loop({
    count: MOST_STEPS + Number(!!hasSlopes),
    state: {
      depths: mul(guess, shape),
      slopes: movers.map(() => broadcast(0, nodes)),
      change: start,
      changeBefore: start,
    },
    // Slopes are those at the start of a step, so they need one more.
    while: ({ change, changeBefore }) => gt(hasSlopes ? changeBefore : change, lastStep),
    step: ({ depths, change }) => {
      const [fall, ...falls] = newtonStep(put, frame, depths, movers);
      const step = div(fall, depths);
      return {
        depths: mul(depths, sub(1, max(min(step, 0.5), -1))),
        slopes: falls.map((each) => neg(each)),
        change: largest(abs(step)),
        changeBefore: change,
      };
    },
  });
  const { depths, slopes, change } = found;
  return { ...frame, depths, slopes, shape: div(depths, guess), converged: lt(change, lastStep) };
}
