// The backward recursion, which stopping, swing, switching and impulse control all share.
import { InputError } from '@kolmo/kernel/errors';
import { withNetworks } from '../deep/method.js';
import { Chain } from '../paths/chain.js';
import { lengthsOf } from '../paths/variables.js';
import { inputsOf } from '../regression/inputs.js';
import { learnerRegression } from '../regression/learner.js';
import { pilotOf } from '../regression/pilot.js';
import { polynomialRegression } from '../regression/polynomial.js';
import type { Rule } from '../rule.js';
import { isNeural, type TrainingSettings } from '../settings.js';
import type { Work } from '../work.js';
import { alongPaths } from './along-paths.js';
import { laterInBundles } from './bundles.js';
import { checkedBox, onDesign } from './designs.js';
import type { Teacher } from './teacher.js';
import { storedPerPath } from './trails.js';

/** A way to fit each date, and the rule that the fits make. */
interface Method {
  readonly teach: Teacher;
  rule(): Rule;
}

export const DEFAULT_TERMS = 60;
const USUAL_PATHS = { polynomial: 100_000, learner: 4000 };
/** The default number of training paths keeps them within about 250 MB. */
const USUAL_STORAGE = 2 ** 25;
/** Over all dates and regimes. With many, errors average out and each fit needs fewer. */
const USUAL_LABELS = 2 ** 26;
const FEWEST_USUAL_PATHS = 2 ** 12;
const USUAL_DESIGN = { count: 1000, replicates: 32 };
const CHEBYSHEV = { nodes: [65, 21, 11], paths: 250_000 };

export function defaultTrainingPaths(chain: Chain, { learner }: TrainingSettings): number {
  const perPath = storedPerPath(chain) + 2 * chain.problem.regimes;
  const affordable = Math.max(USUAL_LABELS / (chain.dates * chain.problem.regimes), FEWEST_USUAL_PATHS);
  return Math.ceil(
    Math.min(USUAL_PATHS[learner ? 'learner' : 'polynomial'], USUAL_STORAGE / perPath, affordable),
  );
}

function refuseAny(
  settings: TrainingSettings,
  names: readonly (keyof TrainingSettings)[],
  beside: string,
): void {
  const field = names.find((name) => settings[name] !== undefined);
  if (field) throw new InputError(`${field} must be left out ${beside}.`, { field });
}

async function regressNow(chain: Chain, settings: TrainingSettings, work: Work): Promise<Method> {
  const { problem } = chain;
  const {
    features,
    degree,
    terms = DEFAULT_TERMS,
    design,
    lookAhead = Infinity,
    controlVariates = true,
  } = settings;
  const { trainingPaths = defaultTrainingPaths(chain, settings) } = settings;
  // The learners load only for a job that names one: the default polynomial needs none of them.
  const learner =
    settings.learner === undefined
      ? undefined
      : (await import('@kolmo/surrogates')).learnerOf(settings.learner, 'learner');
  if (learner) refuseAny(settings, ['degree', 'terms'], 'with a learner, which has settings of its own');
  if (degree !== undefined) refuseAny(settings, ['terms'], 'with a degree');

  const pilot = await pilotOf(chain, inputsOf(problem, features), checkedBox(chain, design?.domain), work);
  const isEverywhere = controlVariates || lookAhead < chain.dates;
  const regression = learner
    ? learnerRegression(problem, pilot, { learner, isEverywhere }, work)
    : polynomialRegression(problem, pilot, { degree, terms, isEverywhere });
  const lessons = { chain, regression, work, controlled: controlVariates };
  const { count, replicates } = design ? USUAL_DESIGN : { count: trainingPaths, replicates: 1 };
  const teach =
    design || (lookAhead > 1 && lookAhead < chain.dates)
      ? await onDesign(lessons, {
          ...design,
          count: design?.count ?? count,
          replicates: design?.replicates ?? replicates,
          lookAhead,
          points: learner?.design,
        })
      : await alongPaths(lessons, trainingPaths, lookAhead > 1);
  return { teach, rule: () => regression.rule(0, chain.dates - 1) };
}

/**
 * Glau, Mahlstedt and Pötz (2019), with simulated moments: the value of continuing is interpolated between
 * Chebyshev nodes of all the variables. It is smooth, so nothing is subtracted and no rows are set apart.
 */
async function dynamicChebyshev({ problem }: Chain, settings: TrainingSettings, work: Work): Promise<Method> {
  refuseAny(settings, ['features', 'degree', 'terms', 'learner', 'lookAhead'], 'for dynamic-chebyshev');
  const whole = {
    ...problem,
    key: `whole ${problem.key}`,
    features: undefined,
    hasChoice: undefined,
    baseline: undefined,
  };
  const chain = new Chain(whole);
  const dimension = Object.values(lengthsOf(chain)).reduce((total, length) => total + (length || 1), 0);
  if (dimension > CHEBYSHEV.nodes.length) {
    const message = `algorithm dynamic-chebyshev takes at most ${CHEBYSHEV.nodes.length} variables, and this problem has ${dimension}.`;
    throw new InputError(message, { field: 'algorithm' });
  }
  const {
    nodes = CHEBYSHEV.nodes[dimension - 1],
    trainingPaths = CHEBYSHEV.paths,
    controlVariates,
  } = settings;
  const { chebyshev } = await import('@kolmo/surrogates');
  const design = { replicates: Math.ceil(trainingPaths / nodes ** dimension), ...settings.design };
  return regressNow(chain, { learner: chebyshev({ nodes }), lookAhead: 1, design, controlVariates }, work);
}

async function methodOf(chain: Chain, settings: TrainingSettings, work: Work): Promise<Method> {
  const { algorithm = 'longstaff-schwartz', degree } = settings;
  if (algorithm !== 'bundling') refuseAny(settings, ['bundles'], 'unless the algorithm is bundling');
  if (!isNeural(settings))
    refuseAny(settings, ['network'], 'unless the algorithm is deep-stopping or neural-boundary');
  if (algorithm === 'dynamic-chebyshev') return dynamicChebyshev(chain, settings, work);
  refuseAny(settings, ['nodes'], 'unless the algorithm is dynamic-chebyshev');
  if (algorithm === 'longstaff-schwartz') return regressNow(chain, settings, work);
  refuseAny(settings, ['lookAhead'], `for ${algorithm}`);
  if (algorithm === 'tsitsiklis-van-roy') return regressNow(chain, { ...settings, lookAhead: 1 }, work);
  if (isNeural(settings)) {
    refuseAny(settings, ['degree', 'terms', 'learner', 'design'], `for ${algorithm}`);
    return withNetworks(chain, settings, work);
  }
  refuseAny(settings, ['features', 'terms', 'learner', 'design'], `for ${algorithm}`);
  const bundles = algorithm === 'bundling' ? settings.bundles : 1;
  const paths = settings.trainingPaths ?? USUAL_PATHS.polynomial;
  const { teach, rule } = laterInBundles(chain, { bundles, degree, paths }, work);
  return { teach, rule: () => rule };
}

export async function learnRule(chain: Chain, settings: TrainingSettings, work: Work): Promise<Rule> {
  const method = await methodOf(chain, settings, work);
  for (let date = chain.dates - 2; date >= 0; date--) {
    await method.teach(date);
    work.report(1 - date / (chain.dates - 1));
  }
  return method.rule();
}
