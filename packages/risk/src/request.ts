import { InputError, refuse } from '@kolmo/kernel/errors';
import { didYouMean, list, quote } from '@kolmo/kernel/messages';
import { checkSettings, positiveNumber, wholeNumber } from '@kolmo/kernel/settings';
import type { RepricingSettings } from './measure/repricing.js';
import type { PlanSettings } from './revalue/plan.js';
import type { Position } from './revalue/position.js';
import { type GivenScenarios, givenSource } from './scenarios/given.js';
import { type SimulatedScenarios, simulatedSource } from './scenarios/simulated.js';
import { MOST_FACTORS, MOST_SCENARIOS, type Source } from './scenarios/source.js';
import type { Factor, Trade } from './trade.js';

export interface RiskRequest extends Omit<PlanSettings, 'time'> {
  readonly trades: readonly Trade[];
  readonly scenarios: GivenScenarios | SimulatedScenarios;
  /** Years from today to the scenarios, such as 1 / 252. */
  readonly horizon: number;
  /** Whether the trades age by the horizon. Default true. */
  readonly decay?: boolean | undefined;
  /** Default 0.99. */
  readonly confidence?: number | undefined;
  readonly repricing?: RepricingSettings | undefined;
}

const FIELDS = [
  'trades',
  'scenarios',
  'horizon',
  'decay',
  'confidence',
  'repricing',
  'standInTolerance',
  'fullRevaluation',
];

export function checkRequest(request: RiskRequest): void {
  checkSettings('portfolioRisk', request, FIELDS);
  const { horizon, confidence = 0.99, repricing = {}, standInTolerance = 1 } = request;
  if (!(Number.isFinite(horizon) && horizon >= 0))
    refuse('horizon', `must be a number of years from 0 up, such as 1 / 252, got ${quote(horizon)}`);
  if (!(typeof confidence === 'number' && confidence >= 0.5 && confidence < 1))
    refuse(
      'confidence',
      `must be from 0.5 to below 1, such as 0.99 for the worst 1%, got ${quote(confidence)}`,
    );
  positiveNumber('standInTolerance', standInTolerance);
  checkSettings('repricing', repricing, ['tolerance', 'mostScenarios']);
  if (repricing.tolerance !== 0) positiveNumber('repricing.tolerance', repricing.tolerance ?? 1);
  wholeNumber('repricing.mostScenarios', repricing.mostScenarios ?? MOST_SCENARIOS, 8, MOST_SCENARIOS);
}

export function sourceOf({ scenarios, horizon }: RiskRequest): Source {
  const { length } = Object.keys(scenarios?.factors ?? {});
  if (length === 0 || length > MOST_FACTORS)
    refuse('scenarios.factors', `must name from 1 to ${MOST_FACTORS} risk factors, got ${length}`);
  return 'shocks' in scenarios ? givenSource(scenarios) : simulatedSource(scenarios, horizon);
}

/** The trades' factors that no scenario moves, and the scenarios' that move no trade. Both at once look like a typo. */
export function unmatched(
  positions: readonly Position[],
  factors: readonly Factor[],
): Record<'unshocked' | 'unused', string[]> {
  const named = new Set(positions.flatMap(({ inputs }) => inputs.flatMap(({ factor }) => factor ?? [])));
  const shocked = factors.map(({ name }) => name);
  const unshocked = [...named].filter((name) => !shocked.includes(name));
  const unused = shocked.filter((name) => !named.has(name));
  const hints = unused.map((name) => [name, didYouMean(name, unshocked)]).find(([, hint]) => hint);
  if (hints)
    throw new InputError(`No trade has the factor ${quote(hints[0])}. ${hints[1]}`, {
      field: 'scenarios.factors',
    });
  if (named.size > 0 && unused.length === shocked.length)
    refuse('scenarios.factors', `must move some trade, whose factors are ${list(unshocked.map(quote))}`);
  return { unshocked, unused };
}
