import type { Precision } from '@kolmo/kernel';

export interface Estimate {
  readonly value: number;
  readonly standardError: number;
}

export function estimateOf(sum: number, sumOfSquares: number, count: number): Estimate {
  const value = sum / count;
  return { value, standardError: Math.sqrt(Math.max(sumOfSquares / count - value ** 2, 0) / (count - 1)) };
}

/** Sums over a sample of a payoff, which is variable 0, and of its controls. */
export interface Moments {
  readonly count: number;
  readonly sums: readonly number[];
  readonly products: readonly (readonly number[])[];
}

type Weights = readonly number[];

const dot = (a: Weights, b: Weights): number => a.reduce((total, x, i) => total + x * b[i], 0);

/** The sum over the sample of the product of two weighted sums of the variables. */
const productSum = ({ products }: Moments, a: Weights, b: Weights): number =>
  a.reduce((total, weight, i) => total + weight * dot(products[i], b), 0);

function covariance(moments: Moments, a: Weights, b: Weights): number {
  const { count, sums } = moments;
  return productSum(moments, a, b) / count - (dot(a, sums) * dot(b, sums)) / count ** 2;
}

/** A control with less than this share of its variance left by the earlier ones is only rounding error. */
const DEPENDENT = { float64: 1e-10, float32: 1e-5 };
/** A control whose mean is this many standard errors from 0 hangs on events that the sample lacks. */
const IMPLAUSIBLE = 5;

/** The weights of the payoff less its least-squares fit on the controls, by Gram-Schmidt. */
function residualWeights(moments: Moments, precision: Precision): Weights {
  const { count, sums, products } = moments;
  const basis: { weights: Weights; variance: number }[] = [];
  const residual = (variable: number): Weights =>
    basis.reduce<Weights>(
      (rest, { weights, variance }) => {
        const slope = covariance(moments, rest, weights) / variance;
        return rest.map((weight, i) => weight - slope * weights[i]);
      },
      sums.map((_, i) => Number(i === variable)),
    );
  for (let control = 1; control < sums.length; control++) {
    const weights = residual(control);
    const variance = covariance(moments, weights, weights);
    const isNew = variance > (DEPENDENT[precision] * products[control][control]) / count;
    if (isNew && dot(weights, sums) ** 2 < IMPLAUSIBLE ** 2 * variance * count)
      basis.push({ weights, variance });
  }
  return residual(0);
}

/**
 * The payoff's mean with control variates. Each half of the paths takes the slopes fitted on the other, so
 * the fit neither biases the mean nor flatters its error.
 */
export function crossFitted(halves: readonly [Moments, Moments], precision: Precision): Estimate {
  let [sum, sumOfSquares] = [0, 0];
  for (const [k, half] of halves.entries()) {
    const weights = residualWeights(halves[1 - k], precision);
    sum += dot(weights, half.sums);
    sumOfSquares += productSum(half, weights, weights);
  }
  return estimateOf(sum, sumOfSquares, halves[0].count + halves[1].count);
}
