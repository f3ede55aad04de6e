import { modelChecksum } from '@kolmo/io/model-file';
import { runtimeOf, chooseDevice, refuseFunctionOn } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { list, quote } from '@kolmo/kernel/messages';
import { checkSettings } from '@kolmo/kernel/settings';
import { totalOf } from '@kolmo/math';
import { Checkpoint, type CheckpointStore, type Identity } from './checkpoint.js';
import { Tail } from './measure/figures.js';
import { measure, type Stage } from './measure/measure.js';
import { checkRequest, type RiskRequest, sourceOf, unmatched } from './request.js';
import type { Measures, RiskResult } from './result.js';
import type { Plan } from './revalue/plan.js';
import type { Position } from './revalue/position.js';
import { type CallOptions, Pricers } from './revalue/pricers.js';
import { planAll, positionsOf, Revaluation } from './revalue/revaluation.js';
import type { Factor } from './trade.js';

export interface RiskOptions extends CallOptions {
  /** A job that is killed and run again with the same store goes on from there, to the same bits. */
  readonly checkpoint?: CheckpointStore | undefined;
  /** Anything else that decides the result, such as the version of your pricers. A checkpoint made with another is refused. */
  readonly identity?: unknown;
  readonly onProgress?:
    | ((progress: { readonly stage: Stage; readonly fraction: number }) => void)
    | undefined;
}

const OPTIONS = [
  'device',
  'threads',
  'executor',
  'signal',
  'concurrency',
  'checkpoint',
  'identity',
  'onProgress',
];
/** About the operations of one trade in one scenario, and of a second. */
const WORK = { valuation: 200, second: 4e9 };
/** About the calls that learning a trade and repricing its tail take. */
const USUAL_CALLS = 100;
const FEW_IN_TAIL = 5;

/** Today's value of one unit of each trade that has one. The others go to `failures`. */
async function todaysPrices(
  positions: readonly Position[],
  factors: readonly Factor[],
  pricers: Pricers,
  failures: Map<number, string>,
): Promise<Map<Position, number>> {
  const prices = new Map(positions.map((position) => [position, position.trade.price]));
  const ones = positions.map(({ trade }) => ({ ...trade, quantity: 1 }));
  const units = positionsOf(ones, factors).filter(({ trade }) => trade.price === undefined);
  const zeros = new Float64Array(factors.length);
  const extent = { count: 1, low: zeros, high: zeros, sample: zeros };
  const plans = await planAll(units, pricers, extent, { time: 0, fullRevaluation: true });
  const today = new Revaluation(plans, factors, 0, pricers);
  await today.each(zeros, ({ index }, [price]) => prices.set(positions[index], price));
  for (const [index, reason] of today.failures) failures.set(index, `It has no price today. ${reason}`);
  return prices as Map<Position, number>;
}

function identityOf(
  { trades, scenarios: _, ...settings }: RiskRequest,
  scenarios: unknown,
  more: unknown,
): Identity {
  const terms = trades.map(({ id, quantity, inputs, cost, surrogate }) => [
    id,
    quantity,
    inputs,
    cost,
    surrogate?.toGraph().parameters,
  ]);
  const parts = { settings, scenarios, trades: terms, 'terms or prices': more };
  return Object.fromEntries(
    Object.entries(parts).map(([name, details]) => [
      name,
      modelChecksum({ kind: name, details, tensors: {} }),
    ]),
  );
}

function warningsOf(
  measures: Measures | undefined,
  plans: readonly Plan[],
  tail: Tail,
  unused: readonly string[],
): string[] {
  const idsOf = (isOne: (plan: Plan) => boolean): string =>
    list(plans.filter((plan) => !plan.fault && isOne(plan)).map(({ position }) => quote(position.trade.id)));
  const rough = idsOf(({ converged }) => converged === false);
  const unchecked = idsOf(({ method, position }) => method === 'surrogate' && !position.hasPricer);
  const { converged = true, isTailExact = true } = measures?.surrogateError ?? {};
  return [
    unused.length > 0 && `No trade depends on ${list(unused.map(quote))}, which the scenarios move.`,
    tail.size < FEW_IN_TAIL &&
      `Only ${tail.size} of the ${tail.count} scenarios lie in the tail, so the figures are rough.`,
    rough &&
      !isTailExact &&
      `The stand-ins of ${rough} missed their tolerance, as they do at a jump that is not among their breaks.`,
    unchecked &&
      `The error of the surrogates of ${unchecked} is unknown, and not in the figures' own: they have no pricer to check them.`,
    !converged &&
      'Stand-ins leave more error than repricing.tolerance. Raise repricing.mostScenarios, or lower standInTolerance.',
  ].filter((warning) => typeof warning === 'string' && warning !== '') as string[];
}

/** Value at risk and expected shortfall. Memory does not grow with scenarios times trades. */
export async function portfolioRisk(request: RiskRequest, options: RiskOptions = {}): Promise<RiskResult> {
  checkRequest(request);
  checkSettings("portfolioRisk's second argument", options, OPTIONS);
  const { trades, horizon, decay = true, confidence = 0.99, repricing = {} } = request;
  const { checkpoint: store, identity, onProgress, ...callOptions } = options;
  const progress = (stage: Stage) => (fraction: number) => onProgress?.({ stage, fraction });
  const source = sourceOf(request);
  const { factors } = source;
  const positions = positionsOf(trades, factors);
  if (positions.length === 0) refuse('trades', 'must have at least one trade');
  const own = trades.findIndex(({ pricer, batchPricer }) => pricer && !batchPricer);
  if (own >= 0) refuseFunctionOn(options.executor, `trades[${own}].pricer`, 'Give a formula');
  const { unshocked, unused } = unmatched(positions, factors);

  // One device for the whole job, so that one record says what its bits depend on.
  const workFor = (count: number): number =>
    totalOf(
      positions,
      ({ cost, trade }) => count * WORK.valuation + (trade.formula ? 0 : USUAL_CALLS * cost * WORK.second),
    );
  const simulated = 'count' in request.scenarios ? request.scenarios.count : 0;
  progress('scenarios')(0);
  const extent = await source.survey({ ...callOptions, device: chooseDevice(options, workFor(simulated)) });
  const device = chooseDevice(options, workFor(extent.count));
  const runtime = runtimeOf({ device });

  const stop = new AbortController();
  const signal = options.signal ? AbortSignal.any([options.signal, stop.signal]) : stop.signal;
  try {
    const failures = new Map<number, string>();
    const working = { ...callOptions, device, signal };
    const prices = await todaysPrices(positions, factors, new Pricers(working), failures);
    const checkpoint = store && new Checkpoint(store);
    await checkpoint?.open(
      runtime,
      identityOf(request, [factors, extent.checksum], [identity, [...prices.values()]]),
    );

    const [pricers, time] = [new Pricers(working, checkpoint), decay ? horizon : 0];
    const priced = positions.filter(({ index }) => !failures.has(index));
    const plans = await planAll(priced, pricers, extent, { ...request, time }, progress('learning'));
    for (const { position, fault } of plans) if (fault) failures.set(position.index, fault);

    const tail = new Tail(extent.count, confidence);
    let measures: Measures | undefined;
    while (!measures && failures.size < positions.length) {
      const sound = plans.filter(({ position }) => !failures.has(position.index));
      const revaluation = new Revaluation(sound, factors, time, pricers);
      measures = await measure(revaluation, { source, tail, checkpoint, prices, repricing, progress });
      for (const [index, reason] of revaluation.failures) failures.set(index, reason);
    }

    const warnings = warningsOf(measures, plans, tail, unused);
    const resumed = checkpoint?.isResumed ?? false;
    const circumstances = {
      confidence,
      horizon,
      scenarios: extent.count,
      unshocked,
      warnings,
      resumed,
      runtime,
    };
    if (failures.size === 0) return { complete: true, ...measures!, failures: [], ...circumstances };
    return {
      complete: false,
      valueAtRisk: null,
      expectedShortfall: null,
      failures: [...failures]
        .sort(([a], [b]) => a - b)
        .map(([trade, reason]) => ({ id: trades[trade].id, trade, reason })),
      withoutFailed: measures,
      ...circumstances,
    };
  } finally {
    // After an error, the other trades' pricers must not run on.
    stop.abort();
  }
}
