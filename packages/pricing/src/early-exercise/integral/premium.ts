// What the right to exercise early adds to a European put with strike 1, as formulas.
import { add, broadcast, derivative, div, dot, exp, formula, gather, loop, lt, matVec } from '@kolmo/kernel';
import { max, min, mul, neg, normalPdf, parameter, reverseDerivatives, select, sqrt } from '@kolmo/kernel';
import { square, sub, type Expr, type Value } from '@kolmo/kernel';
import { type Boundary, moversOf, normalBelow, type PutTerms } from './boundary.js';
import { uncrowded } from './rules.js';

const MOST_PANELS = 100;

/** The boundary's depth with the time left at z² times the horizon, from its square's series by Clenshaw's recurrence. */
function depthAt(series: Expr, z: Expr): Expr {
  const x = sub(mul(2, uncrowded(min(z, 1))), 1);
  let [next, after]: Value[] = [0, 0];
  for (let k = series.length - 1; k > 0; k--) {
    [next, after] = [add(mul(mul(2, x), next), sub(gather(series, k), after)), next];
  }
  return sqrt(max(add(mul(x, next), sub(gather(series, 0), after)), 0));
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
  return min(add(from, width), select(lt(from, moves), moves, 1));
}

export interface Premium {
  readonly value: Expr;
  /** With x the log of the spot: the first derivative in x, and the second less the first. */
  readonly slope: Expr;
  readonly curvature: Expr;
  /** The derivative by each mover, if the boundary has slopes. */
  readonly slopes: readonly Expr[];
}

/**
 * The interest on the strike less the dividends forgone, over the time that the spot spends below the boundary.
 * Rows where `isWanted` fails cost nothing and give 0. A kernel computes only the parts that it reads.
 */
export function premium(put: PutTerms, boundary: Boundary, logSpot: Expr, isWanted: Expr): Premium {
  const { rate: r, dividendYield: q, volatility: sigma, expiry: T } = put;
  const { nodes, panelPoints } = put.rule;
  const cardinals = parameter('boundary.cardinals', nodes * (nodes + 1));
  const series = matVec(cardinals, square(boundary.depths), { transposed: true });
  const drift = formula('(r - q) / sigma - 0.5 * sigma', { r, q, sigma });
  const sums = { value: 0, slope: 0, curvature: 0, byLevel: 0, bySigma: 0, byRate: 0, byYield: 0 };
  const found = loop({
    count: MOST_PANELS,
    state: { from: select(isWanted, 0, 1), ...sums, bySeries: broadcast(0, nodes + 1) },
    while: ({ from }) => lt(from, 1),
    step: (state) => {
      const { from } = state;
      const to = panelEnd(put, boundary, logSpot, from);
      const w = add(from, mul(sub(to, from), parameter('panel.nodes', panelPoints)));
      const scale = div(2, add(1, square(w)));
      const [sine, cosine] = [mul(w, scale), sub(scale, 1)];
      const length = mul(2, T, sub(to, from));
      const weights = mul(length, parameter('panel.weights', panelPoints), sine, cosine, scale);
      const rootTime = mul(sqrt(T), sine);
      const [t, s] = [square(rootTime), mul(sigma, rootTime)];
      const depth = depthAt(series, mul(sqrt(div(T, boundary.horizon)), cosine));
      const d = neg(add(div(add(sub(logSpot, boundary.logLimit), depth), s), mul(drift, rootTime)));
      const [discount, stock] = [exp(mul(neg(r), t)), exp(sub(logSpot, mul(q, t)))];
      // Today's values of the strike and of the stock where the spot is below the boundary, and their densities on it.
      const [cash, shares] = [mul(discount, normalBelow(d)), mul(stock, normalBelow(sub(d, s)))];
      const [onCash, onShares] = [mul(discount, normalPdf(d)), mul(stock, normalPdf(sub(d, s)))];
      const byLevel = div(sub(mul(r, onCash), mul(q, onShares)), s);
      const curvature = div(sub(mul(r, onCash), mul(byLevel, d)), s);
      const scope = { r, q, sigma, t, cash, shares, byLevel, curvature };
      const plus = (name: keyof typeof sums, integrand: string): Expr =>
        add(state[name], dot(weights, formula(integrand, scope)));
      return {
        from: to,
        value: plus('value', 'r * cash - q * shares'),
        slope: plus('slope', '-byLevel - q * shares'),
        curvature: plus('curvature', 'curvature'),
        byLevel: plus('byLevel', 'byLevel'),
        bySigma: plus('bySigma', 'sigma * t * curvature'),
        byRate: plus('byRate', 'cash * (1 - r * t) - t * byLevel'),
        byYield: plus('byYield', 't * byLevel - shares * (1 - q * t)'),
        bySeries:
          boundary.slopes.length > 0
            ? sub(state.bySeries, reverseDerivatives(depth, mul(weights, byLevel), series).gradient)
            : state.bySeries,
      };
    },
  });
  const byDepths = mul(2, boundary.depths, matVec(cardinals, found.bySeries));
  const direct = [found.bySigma, found.byRate, found.byYield];
  const slopes = boundary.slopes.map((moved, k) =>
    add(direct[k], mul(found.byLevel, derivative(boundary.logLimit, moversOf(put)[k])), dot(byDepths, moved)),
  );
  return { ...found, slopes };
}
