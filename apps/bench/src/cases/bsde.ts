import { solveBsde, type Bsde, type BsdeResult, type Method } from '@kolmo/bsde';
import type { RunOptions } from '@kolmo/kernel';
import { type Case, largestDistance, type Trial, trial } from '../case.js';
import { lehmer } from './lehmer.js';

const logistic = (dimension: number): Bsde => ({
  dimension,
  horizon: 1,
  x0: 0,
  diffusion: 1,
  driver: 'sum(z) * (y - 1 / d - 1 / 2)',
  terminal: '1 / (1 + exp(-1 - sum(x)))',
});

/** The explicit scheme's own values in five dimensions, by its steps. */
const EXPLICIT_SCHEME: Readonly<Record<number, number>> = {
  10: 0.5134104,
  20: 0.5063341,
  30: 0.5041209,
  40: 0.5030499,
};

const brownian = { dimension: 100, x0: 0, diffusion: 'sqrt(2)' };
const control = (lambda: number): Bsde => ({
  ...brownian,
  horizon: 1,
  parameters: { lambda },
  driver: '-lambda * dot(z, z) / 2',
  terminal: 'log((1 + dot(x, x)) / 2)',
});
const allenCahn = (horizon: number, driver: string): Bsde => ({
  ...brownian,
  horizon,
  driver,
  terminal: '1 / (2 + 0.4 * dot(x, x))',
});
const twoRates = (
  parameters: Record<'mu' | 'lend' | 'borrow', number>,
): Omit<Bsde, 'dimension' | 'horizon' | 'terminal'> => ({
  x0: 100,
  parameters,
  drift: 'mu * x',
  diffusion: '0.2 * x',
  driver: '-lend * y - (mu - lend) * sum(z) / 0.2 + (borrow - lend) * max(sum(z) / 0.2 - y, 0)',
});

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

interface Problem {
  readonly summary: string;
  readonly equation: Bsde;
  readonly known: number;
}

const problem = (summary: string, equation: Bsde, known: number): Problem => ({ summary, equation, known });

const caseOf = ({ summary, equation, known }: Problem, method?: Method): Case => ({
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

const listOf = (length: number, entry: (i: number) => number): number[] =>
  Array.from({ length }, (_, i) => entry(i));
const volatilities = (size: number): number[] => listOf(size, (i) => 0.3 + (1.2 * ((7 * i) % size)) / size);

function unequalControl(): Problem {
  const [s, w, x0] = [volatilities(20), listOf(20, (i) => 0.02 + 0.5 * (i / 20) ** 2), listOf(20, Math.sin)];
  // Each coordinate has its own Riccati equation.
  const known = x0.reduce((total, x, i) => {
    const growth = 1 + w[i] * s[i] ** 2;
    return total + ((w[i] * x * x) / growth + Math.log(growth)) / 2;
  }, 0);
  const costs = { driver: '-dot(z, z) / 2', terminal: 'dot(w, x * x) / 2' };
  const equation = { dimension: 20, horizon: 1, x0, parameters: { s, w }, diffusion: 's', ...costs };
  return problem('Linear-quadratic control in 20 dimensions, no two alike', equation, known);
}

const PROBLEMS: Readonly<Record<string, Problem>> = {
  'bergman-call-spread-1': problem(
    'A call combination under two interest rates',
    {
      ...twoRates({ mu: 0.05, lend: 0.01, borrow: 0.06 }),
      dimension: 1,
      horizon: 0.25,
      terminal: 'max(x - 95, 0) - 2 * max(x - 105, 0)',
    },
    2.958454,
  ),
  'different-rates-100': problem(
    'The same on the largest of 100 assets',
    {
      ...twoRates({ mu: 0.06, lend: 0.04, borrow: 0.06 }),
      dimension: 100,
      horizon: 0.5,
      terminal: 'max(max(x) - 120, 0) - 2 * max(max(x) - 150, 0)',
    },
    // From peers/different_rates.py.
    21.174,
  ),
  'default-risk-100': problem(
    'The least of 100 assets, from a seller whose default depends on the price',
    {
      dimension: 100,
      horizon: 1,
      x0: 100,
      drift: '0.02 * x',
      diffusion: '0.2 * x',
      driver: '-0.02 * y - min(max(0.2 - 0.009 * (y - 50), 0.02), 0.2) * y / 3',
      terminal: 'min(x)',
    },
    57.29,
  ),
  'hjb-lq-100': problem('Linear-quadratic control in 100 dimensions', control(1), 4.5901617246),
  'hjb-lq-100-lambda-10': problem('The same with ten times the nonlinear term', control(10), 4.4929294913),
  'allen-cahn-100': problem(
    'The Allen-Cahn equation in 100 dimensions',
    allenCahn(0.3, 'y - y^3'),
    0.0527813574,
  ),
  'mlp-allen-cahn': problem(
    'The same to time 1',
    allenCahn(1, 'min(max(y, -4), 4) - min(max(y, -4), 4)^3'),
    0.0337755718,
  ),
  'burgers-type-50': problem(
    'The logistic BSDE in 50 dimensions',
    {
      dimension: 50,
      horizon: 0.2,
      x0: 0,
      diffusion: 'd',
      driver: '(y - 1 / 2 - 1 / d) * sum(z)',
      terminal: '1 / (1 + exp(-T - mean(x)))',
    },
    0.5,
  ),
  'unequal-control-20': unequalControl(),
  'unequal-logistic-50': problem(
    'The logistic BSDE in 50 dimensions, no two alike',
    {
      dimension: 50,
      horizon: 1,
      x0: 0,
      parameters: { s: volatilities(50), w: listOf(50, (i) => 0.35 * Math.cos(i * i) * (i / 50 + 0.2)) },
      diffusion: 's',
      driver: 'dot(z, s * w) * (y - 1 / dot(s * w, s * w) - 1 / 2)',
      terminal: '1 / (1 + exp(-1 - dot(w, x)))',
    },
    0.5,
  ),
  'dbdp-cosine': problem(
    'A driver that is quartic in y and z, in 10 dimensions',
    {
      dimension: 10,
      horizon: 1,
      x0: 1,
      drift: '0.2 / d',
      diffusion: '1 / sqrt(d)',
      driver: `(cos(sum(x)) + 0.2 * sin(sum(x))) * exp((T - t) / 2) - (exp(T - t) * sin(2 * sum(x)))^2 / 8
        + (y * sum(z))^2 / (2 * d)`,
      terminal: 'cos(sum(x))',
    },
    Math.exp(0.5) * Math.cos(10),
  ),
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
  ...logisticCases,
  ...Object.fromEntries(Object.entries(PROBLEMS).map(([id, each]) => [id, caseOf(each)])),
  ...Object.fromEntries(
    BY_NETWORKS.flatMap((id) =>
      (['deep-bsde', 'dbdp'] as const).map((type) => [`${id}-${type}`, caseOf(PROBLEMS[id], { type })]),
    ),
  ),
  'rdbdp-american-product-put': productPut,
};
