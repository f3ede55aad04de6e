import type { GalerkinResult, KolmogorovResult, NamedPoint } from '@kolmo/pde';
import { vector } from './bsde.js';
import { count, counted, percent, significant, toError } from './format.js';
import { grid, notesSection, warningSection, type Facts, type Grid, type Section } from './section.js';

export type SolvedPde = KolmogorovResult | GalerkinResult;

const MOST_ROWS = 100;
const share = (value: number): string => percent(value, 2);

export const stageName = (name: string): string =>
  name === 'gauss-newton' ? 'Gauss-Newton' : name[0].toUpperCase() + name.slice(1);

function methodFact({ method, chosen, convergence, seed, runtime }: SolvedPde): Facts['facts'][number] {
  const samples = convergence.at(-1)?.samples ?? 0;
  const run = `seed ${seed}, on ${runtime.device}`;
  if ('hidden' in method)
    return ['Method', 'Deep Galerkin', `${stageName(chosen)} at ${counted(samples, 'point')}, ${run}`];
  return [
    'Method',
    stageName(chosen),
    `${counted(samples, 'path')} of ${counted(method.timeSteps, 'step')}, ${run}`,
  ];
}

export function pdeHeadline(result: SolvedPde): Facts {
  const { value, error, validation, tolerance, converged } = result;
  return {
    title: 'Solution',
    facts: [
      [
        'Value',
        toError(value, error),
        `at the middle of the box, with an error of about ${significant(error, 2)}`,
      ],
      ['Relative error', share(validation.netL2), "root mean square over the box, less the check's noise"],
      ['Tolerance', converged ? 'Met' : 'Not met', share(tolerance)],
      methodFact(result),
    ],
  };
}

export function pdeErrors({ validation }: SolvedPde): Facts {
  const { against, points, paths } = validation;
  const source = {
    exact: 'the exact solution',
    simulation: `${counted(paths, 'new path')} from each`,
    residual: `the residual along ${counted(paths, 'new path')} from each`,
  }[against];
  const noise = [
    'Noise of the check',
    share(validation.noise),
    'the L2 error that a perfect solution would show',
  ] as const;
  return {
    title: `Errors at ${counted(points, 'random point')}, against ${source}`,
    facts: [
      ['Relative L1', share(validation.relativeL1)],
      ['Relative L2', share(validation.relativeL2), `${significant(validation.rmse, 2)} absolute`],
      ['Relative maximum', share(validation.relativeMax), `${significant(validation.maxError, 2)} absolute`],
      ...(against === 'exact' ? [] : [noise]),
      ['Middle and corners', share(validation.atLandmarks), 'the largest, at the middle and six corners'],
    ],
  };
}

export function pdeValues({ points }: SolvedPde): Grid[] {
  if (points.length === 0) return [];
  const names = Object.keys(points[0].at);
  const cells = (at: NamedPoint): string[] => names.map((name) => vector([at[name]].flat()));
  const rows = points
    .slice(0, MOST_ROWS)
    .map(({ at, value, error, fitted }) => [
      ...cells(at),
      toError(value, error),
      significant(error, 2),
      fitted === value ? '' : toError(fitted, error),
    ]);
  const title =
    rows.length < points.length ? `The first ${MOST_ROWS} of ${count(points.length)} values` : 'Values';
  return [grid({ title, header: [...names, 'Value', 'Error', 'Fitted'], textColumns: [0], rows })];
}

function settingsOf({ method }: SolvedPde): string {
  if ('hidden' in method) return 'rounds, steps and hidden';
  const own =
    { regression: 'points, paths', quadratic: 'tolerance', paper: 'steps' }[method.type as string] ??
    'steps, hidden';
  return method.timeSteps > 1 ? `timeSteps, ${own}` : own;
}

export function pdeRemarks(result: SolvedPde): Section[] {
  const { converged, validation, tolerance, warnings } = result;
  const advice =
    validation.netL2 <= tolerance && validation.noise > 2 * tolerance
      ? 'The check is too noisy to confirm the tolerance.'
      : `The error is above the tolerance. Narrow the box, or raise one of ${settingsOf(result)} in method.`;
  const isReplaced = [result, ...result.points].some(({ value, fitted }) => value !== fitted);
  const note =
    'Where the fitted function missed the tolerance at a point, the value shown is a direct simulation from it.';
  return [
    ...warningSection([...(converged ? [] : [advice]), ...warnings]),
    ...notesSection(isReplaced ? [note] : []),
  ];
}

export const describePde = (result: SolvedPde): Section[] => [
  pdeHeadline(result),
  ...pdeValues(result),
  pdeErrors(result),
  ...pdeRemarks(result),
];
