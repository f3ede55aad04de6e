// The exact gradient of a sum of option prices in the local variances: the forward equation's steps, taken backwards.
import type { ForwardEquation } from './forward-equation.js';

/** So much of the option out of the money at each of `strikes`. */
export interface Holdings {
  readonly step: number;
  readonly strikes: readonly number[];
  readonly amounts: readonly number[];
}

function addPayoff({ mesh }: ForwardEquation, { strikes, amounts }: Holdings, worth: Float64Array): void {
  const { nodes, basis } = mesh;
  const [puts, calls] = [new Float64Array(nodes.length), new Float64Array(nodes.length)];
  strikes.forEach((x, at) => {
    const j = mesh.locate(x);
    for (let m = 0; m < 4 && j >= 0; m++) (x >= 1 ? calls : puts)[j - 1 + m] += amounts[at] * basis[m];
  });
  for (let j = 1, slope = 0, payoff = 0; j < nodes.length; j++) {
    slope += calls[j - 1];
    worth[j] += payoff += slope * (nodes[j] - nodes[j - 1]);
  }
  for (let j = nodes.length - 2, slope = 0, payoff = 0; j >= 0; j--) {
    slope += puts[j + 1];
    worth[j] += payoff += slope * (nodes[j + 1] - nodes[j]);
  }
}

/** The transpose of an implicit step, in place. `drift` gets the generator applied to the result. */
function stepBack({ mesh, up, down }: ForwardEquation, variance: Float64Array, worth: Float64Array, drift: Float64Array): void {
  const { first, last } = mesh;
  // Until the second loop, `drift` holds the ratios of the elimination.
  let [ratio, previous] = [0, 0];
  for (let j = first; j <= last; j++) {
    const falls = variance[j] * down[j];
    const rises = variance[j] * up[j];
    const inverse = 1 / (1 + rises + falls * (1 - ratio));
    worth[j] = previous = (worth[j] + falls * previous) * inverse;
    drift[j] = ratio = rises * inverse;
  }
  for (let j = last - 1; j >= first; j--) worth[j] += drift[j] * worth[j + 1];
  for (let j = first; j <= last; j++) drift[j] = up[j] * (worth[j + 1] - worth[j]) + down[j] * (worth[j - 1] - worth[j]);
}

/** By slice and node. `holdings` are by increasing step. */
export function varianceGradient(equation: ForwardEquation, holdings: readonly Holdings[]): Float64Array[] {
  const { first, last, nodes } = equation.mesh;
  const blank = (): Float64Array => new Float64Array(nodes.length);
  const gradient = equation.variances.map(blank);
  const [worth, predictorWorth, variance, scaled, drift, slope] = Array.from({ length: 6 }, blank);
  let due = holdings.length - 1;
  for (let step = holdings[due].step; step > 0; step--) {
    if (holdings[due]?.step === step) addPayoff(equation, holdings[due--], worth);
    const [before, after, predicted] = [equation.massesAt(step - 1), equation.massesAt(step), equation.predictions[step]];
    const { early, late, share, span } = equation.stepVariance(step, variance);
    for (let j = first; j <= last; j++) {
      slope[j] = 0.5 + (0.5 * before[j]) / predicted[j];
      scaled[j] = variance[j] * slope[j];
    }
    stepBack(equation, scaled, worth, drift);
    for (let j = first; j <= last; j++) {
      const throughFactor = 0.5 * drift[j] * variance[j] * (after[j] / predicted[j]);
      worth[j] += throughFactor;
      predictorWorth[j] = -throughFactor * (2 * slope[j] - 1);
      slope[j] *= drift[j] * after[j];
    }
    stepBack(equation, variance, predictorWorth, drift);
    const [toEarly, toLate] = [gradient[early], gradient[late]];
    for (let j = first; j <= last; j++) {
      const total = span * (slope[j] + drift[j] * predicted[j]);
      worth[j] += predictorWorth[j];
      toEarly[j] += (1 - share) * total;
      toLate[j] += share * total;
    }
  }
  return gradient;
}
