// Backward equations whose value at the start is known.
import type { Bsde } from '@kolmo/bsde';
import type { Described } from '../problem.js';

export const logistic = (dimension: number): Bsde => ({
  dimension,
  horizon: 1,
  x0: 0,
  diffusion: 1,
  driver: 'sum(z) * (y - 1 / d - 1 / 2)',
  terminal: '1 / (1 + exp(-1 - sum(x)))',
});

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

export interface BsdeProblem extends Described {
  readonly equation: Bsde;
  readonly known: number;
}

const problem = (summary: string, source: string, equation: Bsde, known: number): BsdeProblem => ({
  summary,
  source,
  equation,
  known,
});

const DEEP_BSDE = 'The DeepBSDE code of Han, Jentzen and E';
const EXACT = 'The closed form';

const listOf = (length: number, entry: (i: number) => number): number[] =>
  Array.from({ length }, (_, i) => entry(i));
const volatilities = (size: number): number[] => listOf(size, (i) => 0.3 + (1.2 * ((7 * i) % size)) / size);

function unequalControl(): BsdeProblem {
  const [s, w, x0] = [volatilities(20), listOf(20, (i) => 0.02 + 0.5 * (i / 20) ** 2), listOf(20, Math.sin)];
  // Each coordinate has its own Riccati equation.
  const known = x0.reduce((total, x, i) => {
    const growth = 1 + w[i] * s[i] ** 2;
    return total + ((w[i] * x * x) / growth + Math.log(growth)) / 2;
  }, 0);
  const costs = { driver: '-dot(z, z) / 2', terminal: 'dot(w, x * x) / 2' };
  const equation = { dimension: 20, horizon: 1, x0, parameters: { s, w }, diffusion: 's', ...costs };
  return problem('Linear-quadratic control in 20 dimensions, no two alike', EXACT, equation, known);
}

export const bsdeProblems: Readonly<Record<string, BsdeProblem>> = {
  'logistic-2': problem('The logistic BSDE in 2 dimensions', EXACT, logistic(2), 0.5),
  'rawbfst-logistic-5': problem(
    'The logistic BSDE in 5 dimensions',
    'Bender and Schweizer, regression anytime; closed form',
    logistic(5),
    0.5,
  ),
  'bergman-call-spread-1': problem(
    'A call combination under two interest rates',
    "Bergman's model; value by finite differences",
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
    `${DEEP_BSDE}; value by simulation`,
    {
      ...twoRates({ mu: 0.06, lend: 0.04, borrow: 0.06 }),
      dimension: 100,
      horizon: 0.5,
      terminal: 'max(max(x) - 120, 0) - 2 * max(max(x) - 150, 0)',
    },
    21.174,
  ),
  'default-risk-100': problem(
    'The least of 100 assets, from a seller whose default depends on the price',
    `${DEEP_BSDE}; value by Picard iteration`,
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
  'hjb-lq-100': problem(
    'Linear-quadratic control in 100 dimensions',
    `${DEEP_BSDE}; value by quadrature`,
    control(1),
    4.5901617246,
  ),
  'hjb-lq-100-lambda-10': problem(
    'The same with ten times the nonlinear term',
    `${DEEP_BSDE}; value by quadrature`,
    control(10),
    4.4929294913,
  ),
  'allen-cahn-100': problem(
    'The Allen-Cahn equation in 100 dimensions',
    `${DEEP_BSDE}; value by a radial PDE`,
    allenCahn(0.3, 'y - y^3'),
    0.0527813574,
  ),
  'mlp-allen-cahn': problem(
    'The same to time 1',
    "Becker and others' code for multilevel Picard; value by a radial PDE",
    allenCahn(1, 'min(max(y, -4), 4) - min(max(y, -4), 4)^3'),
    0.0337755718,
  ),
  'burgers-type-50': problem(
    'The logistic BSDE in 50 dimensions',
    `${DEEP_BSDE}; closed form`,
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
    EXACT,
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
    'Huré, Pham and Warin (2020); closed form',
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
