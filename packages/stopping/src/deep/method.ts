// Deep optimal stopping and the neural exercise boundary, with their default sizes.
import { elementsOf } from '@kolmo/kernel';
import { MOST_ELEMENTS } from '../options/payoff-features.js';
import type { Chain } from '../paths/chain.js';
import { distinctVariables, type Inputs, inputsOf } from '../regression/inputs.js';
import { pilotOf } from '../regression/pilot.js';
import type { Rule } from '../rule.js';
import type { TrainingSettings } from '../settings.js';
import { alongPaths } from '../training/along-paths.js';
import type { Teacher } from '../training/teacher.js';
import { storedPerPath } from '../training/trails.js';
import type { Work } from '../work.js';
import { checkStopping, neuralRegression } from './regression.js';

/** With many dates neighbouring ones are alike, so each needs fewer paths and steps. */
const USUAL_PATHS = { overAllDates: 2 ** 22, fewest: 2 ** 13, most: 2 ** 19 };
/** About 500 MB. */
const USUAL_STORAGE = 2 ** 26;
const PASSES = 2;
const FEWEST_STEPS = 100;
const LONGEST_VECTOR = 32;

/** A polynomial sees only summaries of a longer vector. A network can afford to tell its elements apart. */
const withElements = (inputs: Inputs): Inputs => ({
  key: `${inputs.key} and elements`,
  at: (scene) => [
    ...inputs.at(scene),
    ...distinctVariables(scene.variables)
      .filter(([, { length }]) => length > MOST_ELEMENTS && length <= LONGEST_VECTOR)
      .flatMap(([, vector]) => elementsOf(vector).map((value) => ({ value }))),
  ],
});

export async function withNetworks(
  chain: Chain,
  settings: TrainingSettings,
  work: Work,
): Promise<{ teach: Teacher; rule(): Rule }> {
  const { problem, dates } = chain;
  const { algorithm = '', features, controlVariates = true, network = {} } = settings;
  checkStopping(chain, algorithm);
  const given = inputsOf(problem, features);
  const pilot = await pilotOf(chain, features ? given : withElements(given), {}, work);
  const inputs = pilot.costs.length;
  const wanted = Math.min(Math.max(USUAL_PATHS.overAllDates / dates, USUAL_PATHS.fewest), USUAL_PATHS.most);
  const affordable = USUAL_STORAGE / (storedPerPath(chain) + 2 * inputs);
  const { trainingPaths = Math.ceil(Math.min(wanted, affordable)) } = settings;
  const { hidden = inputs > 2 ? [24, 24] : [16, 16], batch = 512, rate = 0.01 } = network;
  const { steps = Math.max(Math.ceil((PASSES * trainingPaths) / batch), FEWEST_STEPS) } = network;
  const course = { isBoundary: algorithm === 'neural-boundary', hidden, steps, batch, rate };
  const regression = neuralRegression(problem, pilot, course, work);
  const teach = await alongPaths(
    { chain, regression, work, controlled: controlVariates },
    trainingPaths,
    true,
  );
  return { teach, rule: () => regression.rule(0, dates - 1) };
}
