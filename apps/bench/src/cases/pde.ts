import {
  bsdeProblems,
  type KolmogorovProblem,
  kolmogorovProblems,
  relativeErrors,
} from '@kolmo/jobs/testbed';
import { mean, rootMeanSquare } from '@kolmo/math';
import { solveGalerkin, solveKolmogorov, type Galerkin, type KolmogorovMethod } from '@kolmo/pde';
import { type Case, trial } from '../case.js';
import { lehmer } from './lehmer.js';

const TEST_POINTS = 1000;

/** `error` is the source's own measure, a mean over uniform points. */
const learning = (problem: KolmogorovProblem, method?: KolmogorovMethod): Case => ({
  summary: method ? `${problem.summary}, by a network alone` : problem.summary,
  sizes: {},
  prepare: (_, options) =>
    trial(
      () => solveKolmogorov({ ...problem.equation, method, ...options }),
      ({ value, solution, chosen, validation, runtime }) => {
        const errors = relativeErrors(problem, solution, lehmer(TEST_POINTS * solution.inputs.length));
        const figures = {
          error: mean(errors),
          errorL2: rootMeanSquare(errors),
          errorMax: Math.max(...errors),
        };
        return { value, ...figures, published: problem.published, chosen, validation, runtime };
      },
    ),
});

/** `error` is relative, at the middle of the box. */
const byGalerkin = (summary: string, equation: Galerkin, known: number): Case => ({
  summary: `${summary}, by deep Galerkin`,
  sizes: {},
  prepare: (_, options) =>
    trial(
      () => solveGalerkin({ ...equation, ...options }),
      ({ value, error, validation, runtime }) => ({
        value,
        reference: known,
        error: Math.abs(value / known - 1),
        estimatedError: error / value,
        validation,
        runtime,
      }),
    ),
});

function nearStart(id: string): Case {
  const {
    summary,
    equation: { x0: _, type: __, ...equation },
    known,
  } = bsdeProblems[id];
  return byGalerkin(summary, { ...equation, domain: [-0.1, 0.1] }, known);
}

const american = (payoff: string): Pick<Galerkin, 'terminal' | 'obstacle'> => ({
  terminal: payoff,
  obstacle: payoff,
});
const productPut = (dimension: number): Galerkin => ({
  dimension,
  horizon: 1,
  domain: [0.95, 1.05],
  drift: '0.05 * x',
  diffusion: '0.2 * x',
  driver: '-0.05 * y',
  ...american('max(1 - prod(x), 0)'),
});
const geometricCall = (dimension: number): Galerkin => ({
  dimension,
  horizon: 2,
  domain: [0.95, 1.05],
  drift: '-0.02 * x',
  diffusion: '0.25 * x',
  correlation: 0.75,
  ...american('max(exp(mean(log(x))) - 1, 0)'),
});

export const pdeCases: Readonly<Record<string, Case>> = {
  ...Object.fromEntries(
    Object.entries(kolmogorovProblems).flatMap(([id, problem]) => [
      [id, learning(problem)],
      ...(id.startsWith('kolmogorov') ? [[`${id}-network`, learning(problem, { type: 'network' })]] : []),
    ]),
  ),
  'dgm-hjb-lq-100': nearStart('hjb-lq-100'),
  'dgm-hjb-lq-100-lambda-10': nearStart('hjb-lq-100-lambda-10'),
  'dgm-american-put': byGalerkin('An American put', productPut(1), 0.060904),
  'dgm-american-product-put-5': byGalerkin(
    'An American put on the product of 5 assets',
    productPut(5),
    0.107377,
  ),
  'dgm-american-geometric-call': byGalerkin(
    'An American call on the geometric mean of 3 assets',
    geometricCall(3),
    0.10719,
  ),
  'dgm-american-geometric-call-20': byGalerkin('The same on 20 assets', geometricCall(20), 0.10033),
};
