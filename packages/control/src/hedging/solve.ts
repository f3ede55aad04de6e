// Trains a hedge, and values it beside the classical ones on the same fresh paths.
import type { Runtime } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { checkSettings } from '@kolmo/kernel/settings';
import { validate } from '@kolmo/market';
import { deviationOf, mean } from '@kolmo/math';
import type { Formula } from '@kolmo/sde';
import { estimateOf, isClearLoss, RUN_SETTINGS } from '../evaluate.js';
import type { Estimate, EvaluateOptions } from '../evaluate.js';
import { Policy } from '../policy.js';
import { thinTail } from '../risk.js';
import { Account, lossesOf, playAll, testPaths, type Backtest } from './backtest.js';
import { deltaHedge, policyOf, sharesIn, whalleyWilmottHedge } from './baselines.js';
import { Book } from './book.js';
import { anchorOf, deepSchema, trainHedge, type DeepMethod } from './deep.js';
import type { HedgeProblem, HedgeRisk } from './problem.js';
import { FIRST_TRAINING_PATH, Recorder, type Block } from './tape.js';

export interface HedgeOptions extends EvaluateOptions {
  readonly method?: DeepMethod | undefined;
  /** Policies, or formulas for the positions. Default: `unhedged`, `delta` and `whalley-wilmott`, where they apply. */
  readonly baselines?: Readonly<Record<string, Policy | Readonly<Record<string, Formula>>>> | undefined;
  /** A hedge to value as it is, in place of training one. */
  readonly policy?: Policy | undefined;
  readonly onProgress?: ((fraction: number) => void) | undefined;
}

export interface Baseline extends Backtest {
  readonly policy: Policy;
  /** How much less risk the result's own hedge has: in price, or under quadratic risk in variance. */
  readonly advantage: Estimate;
}

/** `value` is the indifference price: the risk of the hedged sale, less that of trading with nothing sold. */
export interface Hedge extends Backtest {
  /** The network's, unless that did no better than a baseline. */
  readonly policy: Policy;
  /** The name of the baseline that took the network's place, if one did. */
  readonly replacedBy?: string;
  /** The mean discounted payoff on the same paths. */
  readonly expectedPayoff: Estimate;
  /** The risk of the best trading with nothing sold, which is 0 unless the instruments drift. */
  readonly withoutSale: number;
  readonly baselines: Readonly<Record<string, Baseline>>;
  /** The risk on the training batches as they went. */
  readonly history: readonly number[];
  /** False if a baseline has clearly less risk than the network or the given policy. It cannot rule out a local optimum. */
  readonly converged: boolean;
  readonly warnings: readonly string[];
  /** What ran the training, if there was any. */
  readonly runtime: Runtime;
}

interface Contender {
  readonly name: string;
  readonly policy: Policy;
  readonly result: Backtest;
}

const PILOT_PATHS = 4096;
const PILOT_VALUES = 2 ** 22;
/** Aversions to try for the band, in units of one over the payoff's deviation. */
const BAND_AVERSIONS = [1 / 16, 1 / 4, 1, 4, 16, 64, 256];

async function pilotOf(recorder: Recorder, seed: number): Promise<Block> {
  const { problem, states } = recorder.book;
  const rows = Math.max(
    Math.min(PILOT_PATHS, Math.floor(PILOT_VALUES / (problem.rebalances * states.size))),
    64,
  );
  return (await recorder.simulate(seed, FIRST_TRAINING_PATH, rows, rows).next()).value as Block;
}

/** The band's width is tuned to the problem's own risk, on paths that no valuation uses. */
async function tunedBand({ book, options }: Recorder, pilot: Block, spread: number): Promise<Policy> {
  const bands = BAND_AVERSIONS.map((units) =>
    whalleyWilmottHedge(book.problem, { aversion: units / spread }),
  );
  const tried = await playAll(
    bands.map((band) => new Account(book, band, options)),
    [pilot],
  );
  const risks = tried.map(({ profits }) => mean(lossesOf(book.problem.risk, profits).losses));
  return bands[risks.indexOf(Math.min(...risks))];
}

async function classical(recorder: Recorder, pilot: Block, spread: number): Promise<Record<string, Policy>> {
  const { book } = recorder;
  const shares = book.greeks && sharesIn(book);
  return {
    unhedged: policyOf(book, {}, 'baselines'),
    ...(shares && { delta: deltaHedge(book.problem) }),
    ...(shares &&
      book.costs[shares.offset] > 0 && { 'whalley-wilmott': await tunedBand(recorder, pilot, spread) }),
  };
}

function riskBeyond(risk: HedgeRisk, first: Backtest, second: Backtest): Estimate {
  const [own, other] = [first, second].map(({ profits }) => lossesOf(risk, profits).losses);
  return estimateOf(own.map((loss, path) => loss - other[path]));
}

/** The baseline of least risk, unless `own` beats it by more than a standard error. */
function unbeaten(
  risk: HedgeRisk,
  own: Backtest,
  others: readonly Contender[],
): (Contender & { isClear: boolean }) | undefined {
  const leads = others.map(({ result }) => riskBeyond(risk, result, own));
  const best = leads.findIndex(({ value }) => leads.every((other) => value <= other.value));
  if (best < 0 || leads[best].value > leads[best].standardError) return undefined;
  return { ...others[best], isClear: isClearLoss(leads[best], mean(lossesOf(risk, own.profits).losses)) };
}

function warningOf({ name, isClear }: { name: string; isClear: boolean }, isReplaced: boolean): string[] {
  if (!isReplaced) return isClear ? [`The baseline ${name} has less risk than this hedge.`] : [];
  const advice = isClear ? ' More iterations or a larger batch may find a better one.' : '';
  return [`The network did no better than the baseline ${name}, so the hedge is that baseline.${advice}`];
}

export async function solveHedge(problem: HedgeProblem, options: HedgeOptions = {}): Promise<Hedge> {
  checkSettings('solveHedge', options, ['method', 'baselines', 'policy', 'onProgress', ...RUN_SETTINGS]);
  const {
    method: chosen = {},
    baselines: given,
    policy: saved,
    onProgress,
    paths,
    seed = 1,
    ...run
  } = options;
  const book = new Book(problem);
  const { risk } = book.problem;
  const [method, rows] = [validate(deepSchema, chosen, 'method'), testPaths(paths)];
  const recorder = new Recorder(book, run);
  const pilot = await pilotOf(recorder, seed);
  const spread = deviationOf(pilot.tape.owed);
  if (!(spread > 0))
    refuse('product', `pays the same on all of ${pilot.rows} paths, so there is nothing to learn from`);
  const rivals = Object.entries(given ?? (await classical(recorder, pilot, spread))).map(([name, rival]) => {
    const field = `baselines.${name}`;
    return [
      name,
      new Account(book, rival instanceof Policy ? rival : policyOf(book, rival, field), run, field),
    ] as const;
  });

  const trainings = book.isFair || risk.type === 'quadratic' ? 1 : 2;
  const reportAfter = (earlier: number) => (done: number, total: number) =>
    onProgress?.((earlier + done / total) / trainings);
  const { policy, ...trained } = saved
    ? { policy: saved, history: [] }
    : await trainHedge({ recorder, pilot, spread, seed, report: reportAfter(0) }, method);
  // The hedge that training started from stays in the running, whichever baselines are reported.
  const starts =
    given && !saved && anchorOf(book)
      ? [['delta', new Account(book, deltaHedge(problem), run)] as const]
      : [];
  const contenders = [...rivals, ...starts];
  const accounts = [new Account(book, policy, run), ...contenders.map(([, account]) => account)];
  const owed = new Float64Array(rows);
  let filled = 0;
  for await (const block of recorder.simulate(seed, 0, rows)) {
    for (const account of accounts) await account.play(block);
    owed.set(block.tape.owed, filled);
    filled += block.rows;
  }
  const learned = { policy, result: accounts[0].result };
  const others = contenders.map(([name, account]) => ({
    name,
    policy: account.policy,
    result: account.result,
  }));
  const rival = unbeaten(risk, learned.result, others);
  const replacement = saved ? undefined : rival;
  const { result: own, policy: kept } = replacement ?? learned;

  let price: Estimate = own;
  if (trainings === 2) {
    const idle = new Recorder(new Book({ ...problem, sold: 0 }), run);
    const training = {
      recorder: idle,
      pilot: await pilotOf(idle, seed),
      spread,
      seed,
      report: reportAfter(1),
    };
    const account = new Account(idle.book, (await trainHedge(training, method)).policy, run);
    const [alone] = await playAll([account], idle.simulate(seed, 0, rows));
    // Not trading at all has a risk of 0, so the best can only be less.
    if (alone.value < 0) price = riskBeyond(risk, own, alone);
  }

  const baselines = others
    .slice(0, rivals.length)
    .map(
      ({ name, result, ...other }) =>
        [name, { ...result, ...other, advantage: riskBeyond(risk, result, own) }] as const,
    );
  const costs = own.profits.map((profit) => -profit);
  return {
    ...own,
    value: price.value,
    standardError: price.standardError,
    policy: kept,
    ...(replacement && { replacedBy: replacement.name }),
    expectedPayoff: estimateOf(owed),
    withoutSale: own.value - price.value,
    baselines: Object.fromEntries(baselines),
    ...trained,
    converged: !rival?.isClear,
    warnings: [
      ...(rival ? warningOf(rival, !saved) : []),
      ...(risk.type === 'quadratic' ? [] : thinTail(risk, costs)),
    ],
  };
}
