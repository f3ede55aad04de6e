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
import { deepSchema, trainHedge, type DeepMethod } from './deep.js';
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
  /** How much less risk the learned hedge has: in price, or under quadratic risk in variance. */
  readonly advantage: Estimate;
}

/** `value` is the indifference price: the risk of the hedged sale, less that of trading with nothing sold. */
export interface Hedge extends Backtest {
  readonly policy: Policy;
  /** The mean discounted payoff on the same paths. */
  readonly expectedPayoff: Estimate;
  /** The risk of the best trading with nothing sold, which is 0 unless the instruments drift. */
  readonly withoutSale: number;
  readonly baselines: Readonly<Record<string, Baseline>>;
  /** The risk on the training batches as they went. */
  readonly history: readonly number[];
  /** False if a baseline has clearly less risk. It cannot rule out a local optimum. */
  readonly converged: boolean;
  readonly warnings: readonly string[];
  /** What ran the training, if there was any. */
  readonly runtime: Runtime;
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
  const accounts = [new Account(book, policy, run), ...rivals.map(([, account]) => account)];
  const owed = new Float64Array(rows);
  let filled = 0;
  for await (const block of recorder.simulate(seed, 0, rows)) {
    for (const account of accounts) await account.play(block);
    owed.set(block.tape.owed, filled);
    filled += block.rows;
  }
  const [own, ...others] = accounts.map(({ result }) => result);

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

  const baselines = rivals.map(([name, account], i) => {
    return [
      name,
      { ...others[i], policy: account.policy, advantage: riskBeyond(risk, others[i], own) },
    ] as const;
  });
  const ownRisk = mean(lossesOf(risk, own.profits).losses);
  const costs = own.profits.map((profit) => -profit);
  const defeats = baselines
    .filter(([, { advantage }]) => isClearLoss(advantage, ownRisk))
    .map(
      ([name]) =>
        `The baseline ${name} has less risk than the learned hedge. Use it, or raise the iterations.`,
    );
  return {
    ...own,
    value: price.value,
    standardError: price.standardError,
    policy,
    expectedPayoff: estimateOf(owed),
    withoutSale: own.value - price.value,
    baselines: Object.fromEntries(baselines),
    ...trained,
    converged: defeats.length === 0,
    warnings: [...defeats, ...(risk.type === 'quadratic' ? [] : thinTail(risk, costs))],
  };
}
