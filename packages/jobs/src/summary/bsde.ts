import type { BsdeResult } from '@kolmo/bsde';
import { count, counted, significant, toError } from './format.js';
import { grid, warningSection, type Facts, type Grid, type Section } from './section.js';

export const METHOD_NAMES: Readonly<Record<BsdeResult['method']['type'], string>> = {
  quadrature: 'Quadrature',
  rawbfst: 'RawBfst',
  stratified: 'Stratified regression',
  picard: 'Multilevel Picard',
  'deep-bsde': 'Deep BSDE',
  dbdp: 'DBDP',
  regression: 'Regression on paths',
};

const MOST_COORDINATES = 5;

export function vector(values: readonly number[]): string {
  const shown = values.slice(0, MOST_COORDINATES).map((value) => significant(value, 4));
  return values.length > shown.length ? `${shown.join(', ')}, …` : shown.join(', ');
}

const errorText = (error: number): string => (Number.isFinite(error) ? significant(error, 2) : '');
const valueText = ({ value, error }: { value: number; error: number }): string =>
  Number.isFinite(error) ? toError(value, error) : significant(value);

export const usesNetworks = ({ method }: Pick<BsdeResult, 'method'>): boolean => 'hidden' in method;

function effortOf({ method, cubes, seed }: BsdeResult): string {
  if (method.type === 'picard') return `depth ${method.depth}, branching ${method.branching}, seed ${seed}`;
  return `${counted(method.steps!, 'step')}, ${cubes ? counted(cubes.total, 'cube') : `seed ${seed}`}`;
}

export function bsdeFacts(result: BsdeResult): Facts {
  const { method, error, standardError, zError, tolerance, cubes, runtime, solution } = result;
  const truncated = method.type === 'rawbfst' ? ` (${count(cubes!.truncated)} truncated)` : '';
  const zNote = Number.isFinite(zError) ? `; the error of all of Z is about ${errorText(zError)}` : '';
  const source =
    standardError === undefined ? 'from refinement' : `with a standard error of ${errorText(standardError)}`;
  return {
    title: 'Solution at x0 and time 0',
    facts: [
      solution?.rmse === undefined
        ? ['Y', valueText(result)]
        : [
            'Y',
            valueText(result),
            `as a function, its root mean square error is ${errorText(solution.rmse)}`,
          ],
      [
        'Error',
        errorText(error) || 'unknown',
        `estimated ${source}; the tolerance is ${errorText(tolerance)}`,
      ],
      [
        result.z.length > 1 ? 'z[0]' : 'Z',
        significant(result.z[0], 4),
        `the diffusion times the slope of Y${zNote}`,
      ],
      ['Method', METHOD_NAMES[method.type], `${effortOf(result)}${truncated}, on ${runtime.device}`],
    ],
  };
}

export function bsdeTables({ method, convergence, points, cubes }: BsdeResult): Grid[] {
  const stages = grid({
    title: 'Convergence',
    header: [method.type === 'picard' ? 'Depth' : 'Steps', cubes ? 'Cubes' : 'Samples', 'Y', 'Error'],
    textColumns: [],
    rows: convergence.map(({ level, size, value, error }) => [
      count(level),
      count(size),
      significant(value, 8),
      errorText(error),
    ]),
  });
  const values = grid({
    title: 'Values',
    header: ['Time', 'x', 'Y', 'Error', 'Z'],
    textColumns: [1, 4],
    rows: points.map((point) => [
      significant(point.t),
      vector(point.x),
      valueText(point),
      errorText(point.error),
      vector(point.z),
    ]),
  });
  return points.length > 0 ? [values, stages] : [stages];
}

const ADVICE: Partial<Record<BsdeResult['method']['type'], string>> = {
  picard:
    'Set method.tolerance to allow more work. If the values do not settle with depth, raise method.branching, or method.steps where the coefficients vary.',
  regression: 'For a smaller one, raise method.steps and method.trainingPaths, or take another learner.',
};

export function bsdeWarnings({ converged, warnings, method }: BsdeResult): Section[] {
  const advice =
    ADVICE[method.type] ??
    `For a smaller one, set method.tolerance or raise method.steps${usesNetworks({ method }) ? ' and method.iterations' : ''}.`;
  return warningSection([
    ...(converged ? [] : [`The estimated error is above the tolerance. ${advice}`]),
    ...warnings,
  ]);
}

export const describeBsde = (result: BsdeResult): Section[] => [
  bsdeFacts(result),
  ...bsdeTables(result),
  ...bsdeWarnings(result),
];
