// The backward recursion, which stopping, swing, switching and impulse control all share.
import type { Learner } from '@kolmo/surrogates';
import type { Chain } from '../paths/chain.js';
import { inputsOf } from '../regression/inputs.js';
import { learnerRegression } from '../regression/learner.js';
import { pilotOf } from '../regression/pilot.js';
import { polynomialRegression } from '../regression/polynomial.js';
import type { Rule } from '../rule.js';
import type { Work } from '../work.js';
import { alongPaths } from './along-paths.js';

export interface TrainingSettings {
  readonly trainingPaths?: number | undefined;
  /** Formulas of the states to regress on. A vector gives one feature for each element. */
  readonly features?: readonly string[] | undefined;
  /** The total degree of a plain polynomial in the features. */
  readonly degree?: number | undefined;
  /** In place of `degree`: the most terms that the default polynomial may have. */
  readonly terms?: number | undefined;
  /** Any learner of @kolmo/surrogates, in place of the polynomial. */
  readonly learner?: Learner | undefined;
  /** How many dates a label follows its path before it takes the fitted value: 1 is Tsitsiklis-van Roy. By default all. */
  readonly lookAhead?: number | undefined;
  /** Default true. */
  readonly controlVariates?: boolean | undefined;
}

export const DEFAULT_TRAINING_PATHS = 50_000;
const DEFAULT_TERMS = 60;

export async function learnRule(chain: Chain, settings: TrainingSettings, work: Work): Promise<Rule> {
  const { problem } = chain;
  const { trainingPaths = DEFAULT_TRAINING_PATHS, lookAhead = Infinity, controlVariates = true } = settings;
  const { features, degree, terms = DEFAULT_TERMS, learner } = settings;
  const pilot = await pilotOf(chain, inputsOf(problem, features), work);
  const isEverywhere = controlVariates || lookAhead < chain.dates;
  const regression = learner
    ? learnerRegression(problem, pilot, { learner, isEverywhere }, work)
    : polynomialRegression(problem, pilot, { degree, terms, isEverywhere });
  const lessons = { chain, regression, work, controlled: controlVariates };
  const teach = await alongPaths(lessons, trainingPaths, lookAhead > 1);
  for (let date = chain.dates - 2; date >= 0; date--) {
    await teach(date);
    work.report(1 - date / (chain.dates - 1));
  }
  return regression.rule(0, chain.dates - 1);
}
