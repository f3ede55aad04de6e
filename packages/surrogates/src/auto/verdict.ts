import { Surrogate } from '../surrogate.js';
import { errorOf, isAllNoise, type Search } from './search.js';

export interface Outcome extends Omit<Search, 'learner' | 'error' | 'met'> {
  /** The winner, measured on points that the search did not see. */
  readonly fit: Surrogate;
  /** Whether the held-out labels have the same noise as the training labels. */
  readonly sharesNoise?: boolean;
  /** Training rows that the winner did not see, because its fit to all of them ran out of time or was refused. */
  readonly unusedRows?: number;
}

const ADVICE: Record<Search['stopped'], string> = {
  target: 'It was met on the points that chose the fit, but not on fresh ones. Ask for a lower one.',
  labels: 'The labels ran out. Raise maxLabels.',
  time: 'The time ran out. Raise seconds.',
  stalled:
    'More points stopped helping. A kink or a jump may be the cause: split the domain there, or narrow it.',
  table: 'Add rows, or inputs that explain more.',
};

/** A miss by more than this factor on fresh points is no matter of chance. */
const SURPRISE = 3;
const UNSEEN =
  'Fresh points found a jump or a narrow bend that the search did not. Split the domain near validation.worst.';

const short = (value: number): number => Number(value.toPrecision(3));

/** The winner with the search on record. It has converged unless it missed its target. */
export function withVerdict({ fit, sharesNoise, unusedRows = 0, ...outcome }: Outcome): Surrogate {
  const { kind, model } = Surrogate.partsOf(fit);
  const { validation, diagnostics } = model;
  const { metric, targetError, stopped, labelNoise = 0, leaderboard } = outcome;
  const error = validation && errorOf(validation, metric);
  const met = error === undefined || targetError === undefined ? undefined : error <= targetError;
  const warnings = [...(diagnostics.warnings ?? [])];
  if (met === false) {
    const cause = isAllNoise(validation!)
      ? ' Label noise could explain all of that, and hides any smaller error.'
      : '';
    const measure = metric === 'rmse' ? 'RMSE' : 'largest error';
    const advice = stopped === 'target' && error! > SURPRISE * targetError! ? UNSEEN : ADVICE[stopped];
    warnings.push(
      `The target of ${short(targetError!)} was not met: the ${measure} is ${short(error!)}.${cause} ${advice}`,
    );
  }
  if (sharesNoise && labelNoise > Math.max(error ?? 0, targetError ?? 0)) {
    warnings.push(
      `The labels share a standard error of about ${short(labelNoise)}. The surrogate has it too, and the held-out error ` +
        'cannot show it. Give each call its own seed, or validate on another seed.',
    );
  }
  if (unusedRows > 0) {
    const { samples } = diagnostics;
    const cause = stopped === 'time' ? ADVICE.time : 'The learner refused them all together.';
    warnings.push(`The fit saw only ${samples} of the ${samples + unusedRows} training rows. ${cause}`);
  }
  const search: Search = { learner: leaderboard[0].learner, error, met, ...outcome };
  return new Surrogate(kind, {
    ...model,
    diagnostics: {
      ...diagnostics,
      converged: met ?? diagnostics.converged,
      warnings: warnings.length > 0 ? warnings : undefined,
      search,
    },
  });
}
