// Maximum likelihood over the logarithms of variances and length scales (Rasmussen and Williams, equation 5.9).
import { invertCholesky, lbfgsb, type DenseOptions, type Minimum } from '@kolmo/math';
import { condition, factorise, LEAST_JITTER } from './exact.js';
import { priorVariance } from './families.js';
import { mapTerms } from './graph.js';
import { contractedSlopes, numbersOf } from './matrices.js';
import type { Prior } from './process.js';
import { observationsOf, type Sites } from './sites.js';

/** As a template, NaN marks the numbers to learn. */
export interface Hyperparameters extends Prior {
  readonly noise: number;
}

export interface Search extends DenseOptions {
  /** Called before each evaluation. */
  step(): Promise<void>;
}

/**
 * A number is its coordinate's exponential raised to `power`. Length scales are shares of an input's range.
 * The starts are for a smooth function, a wiggly one and a weak signal.
 */
const ROLES = {
  variance: { power: 1, bounds: [1e-4, 1e4], starts: [1, 1, 0.3] },
  rate: { power: -2, bounds: [1e-2, 1e3], starts: [1, 0.15, 1] },
  noise: { power: 1, bounds: [1e-10, 10], starts: [1e-2, 1e-3, 0.7] },
};
/** The likelihood is flat in a noise much smaller than this, so a search that started there would stay. */
const LEAST_STARTING_NOISE = 1e-6;
/** Of the log likelihood for each point. A rough search is for a trial, or for a pilot that a later stage refines. */
const [TOLERANCE, ROUGH_TOLERANCE] = [3e-7, 1e-4];
/** For refining a pilot's maximum, where each step is dear. A gain below it is a fraction of a unit in all. */
const REFINING_TOLERANCE = 3e-5;
/** A pilot that gains less than this on each point over pure noise may have missed the signal. */
const CONVINCING_GAIN = 0.5;
/** After a second search from scratch, a gain of this much in all shows that the signal is weak, and not missed. */
const SIGNIFICANT_GAIN = 20;
const PURE_NOISE = Math.log(2 * Math.PI * Math.E) / 2;

/** The log likelihood, and its derivatives by the covariance's numbers and then the noise. */
async function likelihood(
  prior: Hyperparameters,
  sites: Sites,
  options: DenseOptions,
): Promise<{ value: number; slopes: number[] }> {
  const data = observationsOf(sites, prior.noise);
  const factored = await factorise(prior, data, LEAST_JITTER, options);
  const { weights, factor, jitter, logLikelihood } = await condition(prior, data, factored, options);
  const { values: inverse, rows } = await invertCholesky(factor, options);
  const slopes = await contractedSlopes(prior.terms, sites.points, weights, inverse, options);
  const least = jitter * priorVariance(prior.terms);
  let [byNoise, byJitter] = [0, 0];
  for (let i = 0; i < rows; i++) {
    const slope = weights[i] ** 2 - inverse[i * (rows + 1)];
    if (data.noise[i] >= least) byNoise += slope / sites.counts[i];
    else byJitter += slope * jitter;
  }
  const roles = rolesOf(prior);
  const whole = [...slopes, byNoise].map((slope, k) =>
    roles[k] === ROLES.variance ? slope + byJitter : slope,
  );
  return { value: logLikelihood, slopes: whole.map((slope) => slope / 2) };
}

const rolesOf = ({ terms }: Prior): (typeof ROLES)['rate'][] => [
  ...terms.flatMap((term) => numbersOf([term]).map((_, k) => (k === 0 ? ROLES.variance : ROLES.rate))),
  ROLES.noise,
];

/**
 * Searches from several starts on the first of `stages`, which are growing samples of the data, and refines the
 * best on the last. An evaluation costs the cube of the points, so most of them are then cheap. While the data look
 * like noise, each stage searches from scratch, except in a trial.
 */
export async function maximiseLikelihood(
  template: Hyperparameters,
  stages: readonly Sites[],
  search: Search,
  isTrial: boolean,
): Promise<Hyperparameters & { converged: boolean; evaluations: number }> {
  const given = [...numbersOf(template.terms), template.noise];
  const free = rolesOf(template)
    .map((role, position) => ({ ...role, position }))
    .filter(({ position }) => Number.isNaN(given[position]));
  if (free.length === 0) return { ...template, converged: true, evaluations: 0 };
  const numbersAt = (x: Float64Array): number[] => {
    const numbers = [...given];
    free.forEach(({ position, power }, i) => (numbers[position] = Math.exp(power * x[i])));
    return numbers;
  };
  const priorWith = (numbers: number[]): Hyperparameters => ({
    trend: template.trend,
    terms: mapTerms(template.terms, (_, position) => numbers[position]),
    noise: numbers.at(-1)!,
  });
  const [lower, upper] = [0, 1].map((side) => free.map(({ bounds }) => Math.log(bounds[side])));
  const [smooth, wiggly, weak] = [0, 1, 2].map((k) => free.map(({ starts }) => Math.log(starts[k])));

  let evaluations = 0;
  let best: Minimum | undefined;
  let hasSignal = false;
  for (const sites of stages) {
    const isLast = sites === stages.at(-1);
    if (hasSignal && !isLast) continue;
    const { rows } = sites.points;
    const evaluate = async (x: Float64Array, gradient: Float64Array): Promise<number> => {
      await search.step();
      evaluations++;
      const numbers = numbersAt(x);
      const { value, slopes } = await likelihood(priorWith(numbers), sites, search);
      free.forEach(
        ({ position, power }, i) => (gradient[i] = (-slopes[position] * power * numbers[position]) / rows),
      );
      return -value / rows;
    };
    const isNoise = (i: number): boolean => free[i].position === given.length - 1;
    const warm = best
      ? [best.x.map((x, i) => (isNoise(i) ? Math.max(x, Math.log(LEAST_STARTING_NOISE)) : x))]
      : [];
    const starts = hasSignal ? warm : best ? [weak, wiggly] : [smooth, wiggly];
    // The curvature carries over only to a search that starts where the last one ended.
    const learned: Minimum['history'] = best?.x.every((x, i) => x === warm[0][i]) ? best.history : [];
    const tolerance = isTrial || !isLast ? ROUGH_TOLERANCE : warm.length > 0 ? REFINING_TOLERANCE : TOLERANCE;
    best = undefined;
    for (const start of starts) {
      const found: Minimum = await lbfgsb(
        { start, lower, upper, evaluate },
        {
          tolerance,
          maxIterations: 200,
          history: start === warm[0] ? learned : [],
        },
      );
      if (!best || found.value < best.value) best = found;
    }
    const gain = PURE_NOISE - best!.value;
    hasSignal = isTrial || gain > CONVINCING_GAIN || (warm.length > 0 && rows * gain > SIGNIFICANT_GAIN);
  }
  // The gradient is exact, so a search that stalls has met the rounding in the likelihood.
  return { ...priorWith(numbersAt(best!.x)), converged: best!.reason !== 'iterations', evaluations };
}
