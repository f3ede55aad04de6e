// What the right to exercise early adds to a European put with strike 1, as formulas.
import { add, div, dot, exp, formula, gather, loop, lt, matVec, max, min } from '@kolmo/kernel';
import { pow, mul, neg, normalCdf, parameter, select, sqrt, square, stopGradient, sub } from '@kolmo/kernel';
import type { Expr, Value } from '@kolmo/kernel';
import type { Boundary, PutTerms } from './boundary.js';
import { CROWDING } from './rules.js';

const MOST_PANELS = 100;

/** The boundary's depth with the time left at z² times the horizon, by Clenshaw's recurrence. */
function depthCurve({ depths }: Boundary): (z: Expr) => Expr {
  const nodes = depths.length;
  const cardinals = parameter('boundary.cardinals', nodes * (nodes + 1));
  const series = matVec(cardinals, square(depths), { transposed: true });
  return (z) => {
    const x = sub(mul(2, pow(min(z, 1), 1 / CROWDING)), 1);
    let [next, after]: Value[] = [0, 0];
    for (let k = nodes; k > 0; k--) {
      [next, after] = [add(mul(mul(2, x), next), sub(gather(series, k), after)), next];
    }
    return sqrt(max(add(mul(x, next), sub(gather(series, 0), after)), 0));
  };
}

/** The log of the spot at and below which the put is exercised today. */
export const logBoundary = ({ logLimit, depths }: Boundary): Expr =>
  sub(logLimit, gather(depths, depths.length - 1));

/**
 * Where the panel that starts at `from` ends, in w = tan(θ / 2) for the time T sin² θ. Panels shrink towards
 * the places where the integrand turns quickly: the time that diffusion needs to reach the boundary, the time
 * at which the drift crosses it, and the time at which it starts to move.
 */
function panelEnd(put: PutTerms, boundary: Boundary, logSpot: Expr, from: Expr): Expr {
  const { rate: r, dividendYield: q, volatility: sigma, expiry: T } = put;
  const placeOf = (share: Expr): Expr =>
    formula('sqrt(share) / (1 + sqrt(1 - share))', { share: min(share, 1) });
  const distance = max(sub(logSpot, logBoundary(boundary)), 0);
  const fall = formula('max(q - r + 0.5 * sigma^2, 1e-9 * sigma)', { r, q, sigma });
  const scope = {
    from,
    onset: formula('max(distance / (6 * sigma * sqrt(T)), 1e-13)', { distance, sigma, T }),
    crossing: placeOf(div(distance, mul(fall, T))),
    blur: formula('max(sigma / (fall * sqrt(T)), 1e-4)', { sigma, fall, T }),
  };
  const width = formula('min(max(1.5 * from, onset), max(0.7 * abs(crossing - from), blur), 0.5)', scope);
  const moves = placeOf(sub(1, div(boundary.horizon, T)));
  return stopGradient(min(add(from, width), select(lt(from, moves), moves, 1)));
}

/**
 * The interest on the strike less the dividends forgone, over the time that the spot spends below the boundary.
 * Rows where `isWanted` fails cost nothing and give 0.
 */
export function premium(put: PutTerms, boundary: Boundary, logSpot: Expr, isWanted: Expr): Expr {
  const { rate: r, dividendYield: q, volatility: sigma, expiry: T } = put;
  const depthAt = depthCurve(boundary);
  const drift = formula('(r - q) / sigma - 0.5 * sigma', { r, q, sigma });
  return loop({
    count: MOST_PANELS,
    state: { from: select(isWanted, 0, 1), total: 0 },
    while: ({ from }) => lt(from, 1),
    step: ({ from, total }) => {
      const to = panelEnd(put, boundary, logSpot, from);
      const w = add(from, mul(sub(to, from), parameter('panel.nodes', put.rule.panelPoints)));
      const scale = div(2, add(1, square(w)));
      const [sine, cosine] = [mul(w, scale), sub(scale, 1)];
      const rootTime = mul(sqrt(T), sine);
      const time = square(rootTime);
      const depth = depthAt(mul(sqrt(div(T, boundary.horizon)), cosine));
      const distance = add(sub(logSpot, boundary.logLimit), depth);
      const d = neg(add(div(distance, mul(sigma, rootTime)), mul(drift, rootTime)));
      const interest = mul(r, exp(mul(neg(r), time)), normalCdf(d));
      const dividends = mul(q, exp(sub(logSpot, mul(q, time))), normalCdf(sub(d, mul(sigma, rootTime))));
      const weights = mul(parameter('panel.weights', put.rule.panelPoints), sine, cosine, scale);
      return {
        from: to,
        total: add(total, mul(2, T, sub(to, from), dot(weights, sub(interest, dividends)))),
      };
    },
  }).total;
}
