import { solveBsde, type Bsde, type BsdeResult, type Method } from '@kolmo/bsde';
import { type BsdeProblem, bsdeProblems, logistic } from '@kolmo/jobs/testbed';
import type { RunOptions } from '@kolmo/kernel';
import { type Case, casesOf, largestDistance, type Trial, trial } from '../case.js';
import { lehmer } from './lehmer.js';

/** The explicit scheme's own values in five dimensions, by its steps. */
const EXPLICIT_SCHEME: Readonly<Record<number, number>> = {
  10: 0.5134104,
  20: 0.5063341,
  30: 0.5041209,
  40: 0.5030499,
};

function solving(
  request: Bsde & { method?: Method },
  known: number,
  { precision: _, ...options }: RunOptions,
  more: (result: BsdeResult) => object = () => ({}),
): Trial {
  return trial(
    () => solveBsde({ ...request, ...options }),
    (result) => {
      const { value, error, standardError, method, cubes, convergence, runtime } = result;
      const errors = convergence.map((stage) => [stage.level, stage.value - known]);
      const figures = {
        value,
        reference: known,
        error: Math.abs(value - known),
        estimatedError: error,
        standardError,
        method,
        cubes,
        errors,
      };
      return { ...figures, ...more(result), runtime };
    },
  );
}

/** The largest errors in Y and Z of the logistic equation, at 100 times and points within 1.4 deviations of x0. */
function pointErrors({ solution }: BsdeResult): { errorInY: number; errorInZ: number } {
  const stride = solution!.dimension + 1;
  const uniforms = lehmer(100 * stride);
  let [errorInY, errorInZ] = [0, 0];
  for (let point = 0; point < 100; point++) {
    const [t, ...shares] = uniforms.subarray(point * stride, (point + 1) * stride);
    const x = shares.map((share) => 1.4 * Math.sqrt(t) * (2 * share - 1));
    const y = 1 / (1 + Math.exp(-t - x.reduce((a, b) => a + b)));
    errorInY = Math.max(errorInY, Math.abs(solution!.y(t, x) - y));
    errorInZ = Math.max(
      errorInZ,
      largestDistance(
        solution!.z(t, x),
        x.map(() => y * (1 - y)),
      ),
    );
  }
  return { errorInY, errorInZ };
}

const caseOf = ({ summary, equation, known }: BsdeProblem, method?: Method): Case => ({
  summary: method ? `${summary}, by ${method.type}` : summary,
  sizes: {},
  float64Only: true,
  prepare: (_, options) => solving({ ...equation, method }, known, options),
});

const logisticCases: Record<string, Case<'size'> | Case<'steps'>> = {
  'rawbfst-logistic-5': {
    summary: 'The logistic BSDE by the default method; --size is the dimension',
    sizes: { size: 5 },
    float64Only: true,
    prepare: ({ size }, options) =>
      solving(logistic(size), 0.5, options, (result) => (result.solution ? pointErrors(result) : {})),
  } satisfies Case<'size'>,
  'rawbfst-logistic-5-published': {
    summary: 'The same by RawBfst, against the exact value of its time scheme at 10, 20, 30 or 40 steps',
    sizes: { steps: 10 },
    float64Only: true,
    prepare: ({ steps }, options) =>
      solving({ ...logistic(5), method: { type: 'rawbfst', steps } }, EXPLICIT_SCHEME[steps] ?? 0.5, options),
  } satisfies Case<'steps'>,
  'srmdp-logistic': {
    summary: 'The same by stratified regression',
    sizes: { steps: 6 },
    float64Only: true,
    prepare: ({ steps }, options) =>
      solving({ ...logistic(5), method: { type: 'stratified', steps } }, 0.5, options),
  } satisfies Case<'steps'>,
};

const productPut: Case<'size'> = {
  summary: 'An American put on the product of 1, 5, 10, 20 or 40 assets',
  sizes: { size: 10 },
  float64Only: true,
  prepare({ size: dimension }, options) {
    const payoff = 'max(1 - prod(x), 0)';
    const assets = { dimension, horizon: 1, x0: 1, drift: '0.05 * x', diffusion: '0.2 * x' };
    const known = { 1: 0.060904, 5: 0.107377, 10: 0.129966, 20: 0.151072, 40: 0.168 }[dimension] ?? NaN;
    return solving({ ...assets, driver: '-0.05 * y', terminal: payoff, obstacle: payoff }, known, options);
  },
};

const BY_NETWORKS = [
  'hjb-lq-100-lambda-10',
  'default-risk-100',
  'different-rates-100',
  'burgers-type-50',
  'dbdp-cosine',
  'unequal-control-20',
  'unequal-logistic-50',
];

export const bsdeCases: Readonly<Record<string, Case>> = {
  ...casesOf(bsdeProblems, (problem) => caseOf(problem)),
  ...logisticCases,
  ...Object.fromEntries(
    BY_NETWORKS.flatMap((id) =>
      (['deep-bsde', 'dbdp'] as const).map((type) => [`${id}-${type}`, caseOf(bsdeProblems[id], { type })]),
    ),
  ),
  'rdbdp-american-product-put': productPut,
};
