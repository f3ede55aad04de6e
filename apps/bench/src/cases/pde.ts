import { mean, rootMeanSquare } from '@kolmo/math';
import { solveGalerkin, solveKolmogorov, type Galerkin, type KolmogorovMethod } from '@kolmo/pde';
import { type Case, trial } from '../case.js';
import { lehmer } from './lehmer.js';
import { PROBLEMS, type Problem } from './pde-problems.js';

const TEST_POINTS = 1000;

/** `error` is the source's own measure, a mean over uniform points. */
const learning = (
  { summary, equation, exact, offset, published }: Problem,
  method?: KolmogorovMethod,
): Case => ({
  summary: method ? `${summary}, by a network alone` : summary,
  sizes: {},
  prepare: (_, options) =>
    trial(
      () => solveKolmogorov({ ...equation, method, ...options }),
      ({ value, solution, chosen, validation, runtime }) => {
        const size = solution.inputs.length;
        const shares = lehmer(TEST_POINTS * size);
        const points = Array.from({ length: TEST_POINTS }, (__, k) =>
          solution.pointAt(shares.subarray(k * size)),
        );
        const errors = solution.values(points).map((found, k) => {
          const known = exact(points[k]);
          return Math.abs(found - known) / (offset + Math.abs(known));
        });
        const figures = {
          error: mean(errors),
          errorL2: rootMeanSquare(errors),
          errorMax: Math.max(...errors),
        };
        return { value, ...figures, published, chosen, validation, runtime };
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

const control = (lambda: number): Galerkin => ({
  dimension: 100,
  horizon: 1,
  domain: [-0.1, 0.1],
  parameters: { lambda },
  diffusion: 'sqrt(2)',
  driver: '-lambda * dot(z, z) / 2',
  terminal: 'log((1 + dot(x, x)) / 2)',
});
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
    Object.entries(PROBLEMS).flatMap(([id, problem]) => [
      [id, learning(problem)],
      ...(id.startsWith('kolmogorov') ? [[`${id}-network`, learning(problem, { type: 'network' })]] : []),
    ]),
  ),
  'dgm-hjb-lq-100': byGalerkin('Linear-quadratic control in 100 dimensions', control(1), 4.5901617246),
  'dgm-hjb-lq-100-lambda-10': byGalerkin(
    'The same with ten times the nonlinear term',
    control(10),
    4.4929294913,
  ),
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
