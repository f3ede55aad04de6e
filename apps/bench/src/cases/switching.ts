// Published problems with several rights, regimes or impulses, and callable products. All run with default settings.
import { type ControlProblem, controlProblems, switchingTrades } from '@kolmo/jobs/testbed';
import { solveSwitching } from '@kolmo/stopping';
import { type Case, casesOf, trial } from '../case.js';
import { bounded, FIELDS } from './stopping.js';

const controlled = ({ summary, control, known: reference }: ControlProblem): Case => ({
  summary,
  sizes: {},
  float64Only: true,
  prepare: (_, options) =>
    trial(
      () => solveSwitching(control, options),
      (result) => ({
        value: result.value,
        reference,
        error: Math.abs(result.value - reference),
        ...Object.fromEntries(FIELDS.map((field) => [field, result[field]])),
        runtime: result.runtime,
      }),
    ),
});

export const switchingCases: Readonly<Record<string, Case>> = {
  ...casesOf(switchingTrades, bounded),
  ...casesOf(controlProblems, controlled),
};
