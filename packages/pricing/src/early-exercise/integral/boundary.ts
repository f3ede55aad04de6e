// The exercise boundary of an American put with strike 1, as formulas.
//
// The form is that of Andersen, Lake and Offengenden (High-performance American option pricing): with X the
// boundary at expiry, the square of the depth y = ln(X / boundary) is a polynomial in a root of the time left.
// Newton's method then makes the delta -1 at each Chebyshev node, in fewer passes than their fixed point.
import { abs, add, div, dot, erfcx, exp, expm1, formula, gather, gradient, gt } from '@kolmo/kernel';
import { independent, iota, largest, log, lookup, loop, lt, matVec, max, min, mul } from '@kolmo/kernel';
import { neg, normalPdf, parameter, scatter, select, sqrt, square, stack } from '@kolmo/kernel';
import { broadcast, stopGradient, sub, type Expr, type Value } from '@kolmo/kernel';
import type { Rule } from './rules.js';

/** A put that is exercised below one boundary: the rate is positive, or zero with a negative yield. */
export interface PutTerms {
  readonly rate: Expr;
  readonly dividendYield: Expr;
  readonly volatility: Expr;
  readonly expiry: Expr;
  readonly rule: Rule;
}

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
function normalBelow(d: Expr): Expr {
  const tail = mul(normalPdf(d), erfcx(abs(mul(d, Math.SQRT1_2))), Math.sqrt(Math.PI / 2));
  return select(lt(d, 0), tail, sub(1, tail));
}

/**
 * Zero when the delta on the boundary is -1 at `node`. With t the time ahead and d = d+(t, B(now) / B(then)):
 *
 *   exp(-q τ) N(d+(τ, B)) + q ∫ exp(-q t) N(d) dt = ∫ exp(-q t) n(d) (r / B(then) - q) / (σ √t) dt.
 *
 * It is the log of the two sides' ratio, which is nearly linear in the depths. t = τ sin² θ makes both smooth.
 */
function mismatch(put: PutTerms, { logLimit, horizon }: Frame, depths: Expr, node: Expr): Expr {
  const { rate: r, dividendYield: q, volatility: sigma } = put;
  const { nodes, points } = put.rule;
  const rule = (name: string): Expr => parameter(`boundary.${name}`, points);
  const rootTime = mul(sqrt(horizon), gather(parameter('boundary.rootTimes', nodes), node));
  const basis = lookup('boundary.basis', add(mul(node, points * nodes), iota(points * nodes)));
  const later = sqrt(max(matVec(basis, square(depths)), 0));
  const now = gather(depths, node);

  const time = square(rootTime);
  const perDeviation = div(1, mul(sigma, rootTime));
  const pull = mul(formula('(r - q) / sigma + 0.5 * sigma', { r, q, sigma }), rootTime);
  const spread = mul(perDeviation, rule('cosecants'));
  const d = add(mul(sub(later, now), spread), mul(pull, rule('sines')));
  const weights = mul(rule('weights'), exp(mul(neg(mul(q, time)), square(rule('sines')))));
  const gain = add(max(sub(r, q), 0), mul(max(r, q), expm1(later)));

  const held = mul(time, dot(weights, normalBelow(d)));
  const crossing = mul(time, dot(weights, mul(normalPdf(d), spread, gain)));
  const european = mul(exp(neg(mul(q, time))), normalBelow(add(mul(sub(logLimit, now), perDeviation), pull)));
  const isPaid = gt(q, 0);
  const paid = mul(q, held);
  return log(div(add(european, select(isPaid, paid, 0)), sub(crossing, select(isPaid, 0, paid))));
}

/** Solves by elimination in order, which suits a matrix that is nearly triangular. Each row ends in its right side. */
function solveLinear(nodes: number, entry: (row: number, column: number) => Expr): Expr {
  const rows = Array.from({ length: nodes }, (_, i) =>
    Array.from({ length: nodes + 1 }, (_, j) => entry(i, j)),
  );
  for (let k = 0; k < nodes; k++) {
    const inverse = div(1, rows[k][k]);
    rows[k] = rows[k].map((x) => mul(x, inverse));
    for (let i = k + 1; i < nodes; i++) rows[i] = rows[i].map((x, j) => sub(x, mul(rows[i][k], rows[k][j])));
  }
  const x = rows.map((row) => row[nodes]);
  for (let k = nodes - 1; k > 0; k--) for (let i = 0; i < k; i++) x[i] = sub(x[i], mul(rows[i][k], x[k]));
  return stack(x);
}

/** What Newton's method takes off the depths. Its derivatives hold the Jacobian fixed. */
function newtonStep(put: PutTerms, frame: Frame, depths: Expr): Expr {
  const { nodes } = put.rule;
  const { jacobian, values } = loop({
    count: nodes,
    state: { jacobian: broadcast(0, nodes * nodes), values: broadcast(0, nodes) },
    step: (system, node) => {
      const varied = independent(depths);
      const row = gradient(mismatch(put, frame, varied, node), varied);
      return {
        jacobian: scatter(system.jacobian, add(mul(node, nodes), iota(nodes)), stopGradient(row.gradient)),
        values: scatter(system.values, node, row.value),
      };
    },
  });
  return solveLinear(nodes, (i, j) => (j < nodes ? gather(jacobian, i * nodes + j) : gather(values, i)));
}

/** Rows where `isWanted` fails cost nothing and give anything. */
export function solveBoundary(put: PutTerms, isWanted: Expr, shape: Value = 1): Boundary {
  const frame = frameOf(put);
  const guess = firstGuess(put, frame);
  const found = loop({
    count: MOST_STEPS,
    state: { depths: mul(guess, shape), change: select(isWanted, 1, 0) },
    while: ({ change }) => gt(change, put.rule.lastStep),
    step: ({ depths }) => {
      const step = div(newtonStep(put, frame, depths), depths);
      return { depths: mul(depths, sub(1, max(min(step, 0.5), -1))), change: largest(abs(step)) };
    },
  });
  return {
    ...frame,
    depths: found.depths,
    shape: div(found.depths, guess),
    converged: lt(found.change, put.rule.lastStep),
  };
}

/** The same boundary with exact first derivatives, from one more step that alone is differentiated. */
export function differentiable(put: PutTerms, boundary: Boundary): Boundary {
  const depths = stopGradient(boundary.depths);
  return { ...boundary, depths: sub(depths, newtonStep(put, boundary, depths)) };
}
