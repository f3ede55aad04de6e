// Alternating conditional expectations (Breiman and Friedman 1985): the transforms of y and of each x that make
// an additive fit best.
import { centred, rootMeanSquare } from '@kolmo/math';
import { correlation, standardised } from '../moments.js';
import { gathered, runEnds, sortingOrder } from '../ranks.js';
import { averageRuns, superSmoother } from './smoother.js';
import type { Feature } from './variables.js';

const TOLERANCE = 0.01;
const MOST_ROUNDS = 20;
/** The search ends when R² has stayed within the tolerance for this many rounds. */
const STEADY_ROUNDS = 3;

/** Estimates the expectation of some values given the feature, less its mean. */
function expectationGiven({ values, categories }: Feature): (target: Float64Array) => Float64Array {
  const order = sortingOrder(values);
  const sorted = gathered(standardised(values), order);
  const ties = runEnds(sorted);
  const smooth = categories ? (y: Float64Array): Float64Array => averageRuns(y, ties) : superSmoother(sorted);
  return (target) => {
    const [fitted, result] = [smooth(gathered(target, order)), new Float64Array(target.length)];
    for (let k = 0; k < order.length; k++) result[order[k]] = fitted[k];
    return centred(result);
  };
}

const minus = (a: Float64Array, b: Float64Array): Float64Array => a.map((value, i) => value - b[i]);
const explained = (residual: Float64Array): number => 1 - rootMeanSquare(residual) ** 2;

/** R² of the transformed y on the transformed x. */
export function alternatingExpectations(x: readonly Feature[], y: Feature): number {
  const [givenX, givenY] = [x.map(expectationGiven), expectationGiven(y)];
  let response = standardised(y.values);
  if (rootMeanSquare(response) === 0) return 0;
  // The first terms are a stagewise linear fit.
  let residual = response;
  const terms = x.map(({ values }): Float64Array => {
    const slope = correlation(values, residual) * rootMeanSquare(residual);
    const term = standardised(values).map((value) => slope * value);
    residual = minus(residual, term);
    return term;
  });

  const history: number[] = [];
  let fit = 0;
  while (history.length < MOST_ROUNDS) {
    for (let sweep = 0, before = -1; sweep < MOST_ROUNDS && fit - before > TOLERANCE; sweep++) {
      before = fit;
      for (const [k, expectation] of givenX.entries()) {
        const partial = residual.map((value, i) => value + terms[k][i]);
        const term = expectation(partial);
        const rest = minus(partial, term);
        if (explained(rest) > fit) [fit, terms[k], residual] = [explained(rest), term, rest];
      }
      if (x.length === 1) break;
    }
    const total = minus(response, residual);
    const smoothed = givenY(total);
    if (rootMeanSquare(smoothed) < 1e-12) return 0;
    response = standardised(smoothed);
    residual = minus(response, total);
    history.push((fit = explained(residual)));
    const recent = history.slice(-STEADY_ROUNDS);
    if (recent.length === STEADY_ROUNDS && Math.max(...recent) - Math.min(...recent) <= TOLERANCE) break;
  }
  return Math.max(fit, 0);
}
