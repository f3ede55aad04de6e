import { InputError } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { checkSettings, oneOf, positiveNumber, wholeNumber } from '@kolmo/kernel/settings';
import { axesOf, type Domain } from '../domain.js';
import type { SurrogateKind } from '../graph.js';
import { isSource, readTable } from '../labels.js';
import { asJson, type FitOptions, type Learner, type TrainingData } from '../learner.js';
import type { Surrogate } from '../surrogate.js';
import { COMPETITORS } from './candidates.js';
import { searchPricer } from './on-pricer.js';
import { searchTable } from './on-table.js';
import type { AutoOptions } from './search.js';
import { withVerdict } from './verdict.js';

const FEWEST_LABELS = 50;

/** No model has this kind: a fit is of the winner's. */
const autoKind: SurrogateKind = {
  name: 'auto',
  evaluator() {
    throw new InputError('it does not say which learner made it.');
  },
  formula() {
    throw new InputError('it does not say which learner made it.');
  },
};

function checked(settings: AutoOptions): AutoOptions {
  checkSettings('auto', settings, ['targetError', 'metric', 'seconds', 'maxLabels', 'learners', 'smooth']);
  const { targetError, metric, seconds, maxLabels, learners, smooth = false } = settings;
  if (targetError !== undefined) positiveNumber('targetError', targetError);
  if (metric !== undefined) oneOf('metric', metric, ['maxError', 'rmse']);
  if (seconds !== undefined) positiveNumber('seconds', seconds);
  if (maxLabels !== undefined) wholeNumber('maxLabels', maxLabels, FEWEST_LABELS, 1e9);
  if (typeof smooth !== 'boolean')
    throw new InputError(`smooth must be true or false, got ${quote(smooth)}.`, { field: 'smooth' });
  if (learners !== undefined && !(Array.isArray(learners) && learners.length > 0))
    throw new InputError(`learners must be a list of names, got ${quote(learners)}.`, { field: 'learners' });
  for (const name of learners ?? []) oneOf<string>('learners', name, COMPETITORS);
  return structuredClone(settings);
}

/**
 * Picks the learner and, for a pricer, where and how often to call it. The result is the winner's own surrogate,
 * with the leaderboard and the verdict in `diagnostics.search`.
 */
export function auto(given: AutoOptions = {}): Learner {
  const settings = checked(given);
  async function fit(data: TrainingData, options: FitOptions = {}): Promise<Surrogate> {
    // Checked first: a learner that refused these would only drop out.
    asJson(options.details);
    if (typeof data === 'object' && data !== null) {
      if (isSource(data)) {
        const onDomain = data as typeof data & { readonly domain: Domain };
        if (data.heldOut && !isSource(data.heldOut)) readTable(axesOf(onDomain.domain), data.heldOut);
        return withVerdict(await searchPricer(onDomain, settings, options));
      }
      if ('inputs' in data) return withVerdict(await searchTable(data, settings, options));
    }
    throw new InputError('auto needs a table (inputs and values), or a domain and a pricer.', {
      field: 'inputs',
    });
  }
  return { kind: autoKind, fit: fit as Learner['fit'] };
}
