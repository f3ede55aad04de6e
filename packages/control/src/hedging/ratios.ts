// Hedge ratios that minimise the squared one-day error on market data (Ruf and Wang, 2022), judged on later days.
import { column, defineKernel, gather, math, mul, outer, run, stack } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { checkSettings } from '@kolmo/kernel/settings';
import { validate, type Chain } from '@kolmo/market';
import { joined, choleskySync, columnOf, deviationOf, mean, solveCholeskySync } from '@kolmo/math';
import { defineObjective, train } from '@kolmo/nn';
import * as z from 'zod';
import { estimateOf, type Estimate } from '../evaluate.js';
import { Policy } from '../policy.js';
import { inputsOf, networkFor, NetworkRule, scalingValues } from '../rules/network.js';
import type { Options } from '../simulator.js';
import { movesOf, type Moves } from './moves.js';
import { BLACK_DELTA, formulaRatio, quoteView, ratioRule, shiftedDelta, VEGA_TERMS } from './ratio-rule.js';

export interface RatioOptions extends Options {
  /** The first day of the test period, as YYYY-MM-DD. By default the last 30% of the days. */
  readonly testFrom?: string | undefined;
  readonly seed?: number | undefined;
}

export type RatioName = 'black-scholes' | 'regression' | 'network';

export interface RatioResult {
  readonly policy: Policy;
  /** On the test days, with prices per 100 of the forward. */
  readonly meanSquaredError: number;
  /** The share of Black-Scholes's squared error that it removes. Its standard error counts days, not quotes. */
  readonly gain: Estimate;
  /** The mean squared error of each test day. */
  readonly daily: readonly number[];
}

export interface Period {
  readonly from: string;
  readonly to: string;
  readonly days: number;
  readonly quotes: number;
}

export interface HedgeRatios {
  /** The ratio with the least error on the validation days. The test days have no say. */
  readonly chosen: RatioName;
  readonly policy: Policy;
  readonly ratios: Readonly<Record<RatioName, RatioResult>>;
  readonly periods: Readonly<Record<'training' | 'validation' | 'test', Period>>;
  readonly testDates: readonly string[];
  readonly notes: readonly string[];
}

const [TEST_SHARE, VALIDATION_SHARE] = [0.3, 0.25];
const [FEWEST_FITTING_DAYS, FEWEST_TEST_DAYS] = [4, 2];

const rowsOf = (days: readonly Moves[]): { rows: number; columns: Record<string, Float64Array> } => {
  const [state, forwardMove, priceMove] = (['state', 'forwardMove', 'priceMove'] as const).map((name) =>
    joined(days.map((day) => day[name])),
  );
  return { rows: priceMove.length, columns: { state, forwardMove, priceMove } };
};

async function fitRegression(days: readonly Moves[], options: Options): Promise<Policy> {
  const view = quoteView();
  const state = view.state.unpack(column('state', view.state.size));
  const [delta, ...terms] = [BLACK_DELTA, ...VEGA_TERMS].map((text) => view.known(text, 0, state, 'ratio'));
  const gains = math`${stack(terms)} * ${column('forwardMove')}`;
  const error = math`${column('priceMove')} - ${delta} * ${column('forwardMove')}`;
  const { sums } = await run(
    defineKernel({ sums: { normal: outer(gains, gains), right: mul(gains, error) } }),
    rowsOf(days),
    { ...options, precision: 'float64' },
  );
  const size = terms.length;
  // A trace of ridge keeps the fit defined when all quotes have one delta, or the forward never moves.
  const ridge = 1e-9 * sums.normal[0] + 1e-300;
  const values = sums.normal.map((entry, at) => (at % (size + 1) === 0 ? entry + ridge : entry));
  const factor = choleskySync({ rows: size, columns: size, values });
  const weights = solveCholeskySync(factor, { rows: size, columns: 1, values: sums.right }).values;
  const ratio = [BLACK_DELTA, ...VEGA_TERMS.map((term, i) => `a[${i}] * ${term}`)].join(' + ');
  return formulaRatio(ratio, { a: Array.from(weights) });
}

async function fitNetwork(
  training: readonly Moves[],
  validation: readonly Moves[],
  options: Options & { seed: number },
): Promise<Policy> {
  const view = quoteView();
  const table = rowsOf(training);
  const state = view.state.unpack(column('state', view.state.size));
  const seen = view.observe(0, state);
  const { seed: _, ...running } = options;
  const { outputs } = await run(defineKernel({ outputs: { seen } }), table, running);
  const observed = view.observations.labels.map((_label, i) => columnOf(outputs.seen, seen.length, i));
  const scaling = {
    centres: observed.map((values) => mean(values)),
    scales: observed.map((values) => 1 / Math.max(deviationOf(values), 0.01)),
  };
  const objective = defineObjective({
    parts: { actor: networkFor(view, 1, { hidden: [8], activation: 'tanh' }) },
    loss({ actor }) {
      const ratio = shiftedDelta(view, state, gather(actor(inputsOf(view, 0, seen, 'policy')), 0));
      return math`(${column('priceMove')} - ${ratio} * ${column('forwardMove')})^2`;
    },
  });
  const parameters = scalingValues(scaling, 'policy');
  const { parts, weights } = await train(objective, {
    ...options,
    ...table,
    parameters,
    validation: rowsOf(validation),
  });
  return new Policy(view, ratioRule(new NetworkRule(view, { parts, weights }, scaling)));
}

/** The sum of the squared errors of each day. */
async function errorsOf(policy: Policy, days: readonly Moves[], options: Options): Promise<Float64Array> {
  const ratios = await policy.decideBatch(0, rowsOf(days).columns.state, options);
  let row = 0;
  return Float64Array.from(days, ({ forwardMove, priceMove }) =>
    priceMove.reduce((total, move, i) => total + (move - ratios[row++] * forwardMove[i]) ** 2, 0),
  );
}

function gainOf(own: Float64Array, black: Float64Array): Estimate {
  const share = mean(own) / mean(black);
  const residuals = own.map((error, day) => (error - share * black[day]) / mean(black));
  return { value: 1 - share, standardError: estimateOf(residuals).standardError };
}

const periodOf = (days: readonly Moves[]): Period => ({
  from: days[0].from,
  to: days.at(-1)!.to,
  days: days.length,
  quotes: days.reduce((total, { priceMove }) => total + priceMove.length, 0),
});

/** `chains` has one chain for each trading day, as `readChain` gives them. */
export async function learnHedgeRatios(
  chains: readonly Chain[],
  options: RatioOptions = {},
): Promise<HedgeRatios> {
  checkSettings('learnHedgeRatios', options, ['testFrom', 'seed', 'device', 'threads', 'executor', 'signal']);
  const { testFrom, seed = 1, ...running } = options;
  validate(z.iso.date().optional(), testFrom, 'testFrom');
  const { days, lost } = await movesOf(chains, running);
  const before =
    testFrom === undefined
      ? Math.floor((1 - TEST_SHARE) * days.length)
      : days.filter(({ from }) => from < testFrom).length;
  const [fitting, test] = [days.slice(0, before), days.slice(before)];
  if (fitting.length < FEWEST_FITTING_DAYS || test.length < FEWEST_TEST_DAYS)
    refuse(
      testFrom === undefined ? 'chains' : 'testFrom',
      `leaves ${fitting.length} daily moves to fit and ${test.length} to test, and at least ${FEWEST_FITTING_DAYS} and ${FEWEST_TEST_DAYS} are needed`,
    );
  const cut = Math.floor((1 - VALIDATION_SHARE) * fitting.length);
  const [training, validation] = [fitting.slice(0, cut), fitting.slice(cut)];

  const policies: Record<RatioName, Policy> = {
    'black-scholes': formulaRatio(BLACK_DELTA),
    regression: await fitRegression(training, running),
    network: await fitNetwork(training, validation, { ...running, seed }),
  };
  const periods = { training: periodOf(training), validation: periodOf(validation), test: periodOf(test) };
  const black = await errorsOf(policies['black-scholes'], test, running);
  const ratios = {} as Record<RatioName, RatioResult>;
  let [chosen, least]: [RatioName, number] = ['black-scholes', Infinity];
  for (const [name, policy] of Object.entries(policies) as [RatioName, Policy][]) {
    const checked = mean(await errorsOf(policy, validation, running));
    if (checked < least) [chosen, least] = [name, checked];
    const errors = await errorsOf(policy, test, running);
    ratios[name] = {
      policy,
      meanSquaredError: (mean(errors) * test.length) / periods.test.quotes,
      gain: gainOf(errors, black),
      daily: test.map(({ priceMove }, day) => errors[day] / priceMove.length),
    };
  }
  const notes = lost > 0 ? [`Left out ${lost} quotes whose option had no usable quote on the next day.`] : [];
  return { chosen, policy: policies[chosen], ratios, periods, testDates: test.map(({ to }) => to), notes };
}
