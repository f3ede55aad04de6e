// Plays a policy against recorded paths. On each date it is handed that date's states and its own past, and no more.
import type { Runtime } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { checkSettings, wholeNumber } from '@kolmo/kernel/settings';
import { joined, deviationOf, mean } from '@kolmo/math';
import { checkFits, estimateOf, RUN_SETTINGS } from '../evaluate.js';
import type { Estimate, EvaluateOptions } from '../evaluate.js';
import type { Policy } from '../policy.js';
import { riskOf } from '../risk.js';
import type { Options } from '../simulator.js';
import { Book } from './book.js';
import { windowsOf, type History } from './history.js';
import type { HedgeProblem, HedgeRisk } from './problem.js';
import { FIRST_TRAINING_PATH, Recorder, strideOf, type Block } from './tape.js';

/** `value` is the premium that makes the hedged sale's risk zero, or under quadratic risk its mean cost. */
export interface Backtest extends Estimate {
  /** Of `profits`. */
  readonly mean: number;
  readonly deviation: number;
  /** The mean of the transaction costs. */
  readonly costs: number;
  /** On each path, in today's money: trading gains, less costs and the payoff. The premium is not in it. */
  readonly profits: Float64Array;
  /** For each trading date, the first 256 paths' states and the controls chosen there, row by row. */
  readonly trail: readonly { time: number; states: Float64Array; controls: Float64Array }[];
  readonly runtime: Runtime;
}

export interface BacktestOptions extends EvaluateOptions {
  /** Recorded series, in place of simulated paths. */
  readonly history?: History | undefined;
  /** The dates from the start of one window of `history` to the next. By default windows do not overlap. */
  readonly every?: number | undefined;
}

const TRAIL_PATHS = 256;
export const testPaths = (paths = 65_536): number => wholeNumber('paths', paths, 2, FIRST_TRAINING_PATH);

/** Each path's part in the risk, which is their mean, and the level at which it is measured. */
export function lossesOf(risk: HedgeRisk, profits: Float64Array): ReturnType<typeof riskOf> {
  const costs = profits.map((profit) => -profit);
  if (risk.type !== 'quadratic') return riskOf(risk, costs);
  const level = mean(costs);
  return { level, losses: costs.map((cost) => (cost - level) ** 2) };
}

/** One policy's self-financing account, over any number of blocks. */
export class Account {
  readonly #profits: Float64Array[] = [];
  readonly #trail: Backtest['trail'][number][] = [];
  #paid = 0;
  #runtime!: Runtime;

  constructor(
    readonly book: Book,
    readonly policy: Policy,
    readonly options: Options,
    field = 'policy',
  ) {
    const memory = policy?.view?.outline.controls.remember?.size;
    checkFits(book.view({ memory }), policy, field);
  }

  async play({ rows, tape, runtime }: Block): Promise<void> {
    const { book, policy } = this;
    const { rebalances, product } = book.problem;
    const [known, count, stride] = [book.states.size, book.positions.size, strideOf(book)];
    const [width, chosen] = [policy.view.state.size, policy.view.controls.size];
    const { dates, closing, owed } = tape;
    const state = new Float64Array(rows * width);
    let paid = 0;
    for (let k = 0; k < rebalances; k++) {
      for (let row = 0; row < rows; row++)
        for (let i = 0; i < known; i++) state[row * width + i] = dates[(row * rebalances + k) * stride + i];
      const time = (k * product.expiry) / rebalances;
      const controls = await policy.decideBatch(time, state, this.options);
      if (this.#profits.length === 0) {
        const states = state.slice(0, TRAIL_PATHS * width);
        this.#trail.push({ time, states, controls: controls.slice(0, TRAIL_PATHS * chosen) });
      }
      for (let row = 0; row < rows; row++) {
        const held = row * width + known;
        const fees = (row * rebalances + k) * stride + known;
        for (let i = 0; i < count; i++) {
          const position = controls[row * chosen + i];
          const fee = dates[fees + i] * Math.abs(position - state[held + i]);
          state[held + count] += position * dates[fees + count + i] - fee;
          state[held + i] = position;
          paid += fee;
        }
        for (let i = count; i < chosen; i++) state[held + 1 + i] = Math.tanh(controls[row * chosen + i]);
      }
    }
    const profits = owed.map((amount, row) => {
      const held = row * width + known;
      let fee = 0;
      for (let i = 0; i < count; i++) fee += closing[row * count + i] * Math.abs(state[held + i]);
      this.#paid += fee;
      return state[held + count] - fee - amount;
    });
    this.#profits.push(profits);
    this.#paid += paid;
    this.#runtime = runtime;
  }

  get result(): Backtest {
    const { risk } = this.book.problem;
    const profits = joined(this.#profits);
    const premiums = risk.type === 'quadratic' ? profits.map((x) => -x) : lossesOf(risk, profits).losses;
    return {
      ...estimateOf(premiums),
      mean: mean(profits),
      deviation: deviationOf(profits),
      costs: this.#paid / profits.length,
      profits,
      trail: this.#trail,
      runtime: this.#runtime,
    };
  }
}

export async function playAll(
  accounts: readonly Account[],
  blocks: AsyncIterable<Block> | Iterable<Block>,
): Promise<Backtest[]> {
  for await (const block of blocks) for (const account of accounts) await account.play(block);
  return accounts.map(({ result }) => result);
}

/** The problem may differ from the one the policy was made for, in its model's numbers, its costs or its dates. */
export async function backtestHedge(
  problem: HedgeProblem,
  policy: Policy,
  options: BacktestOptions = {},
): Promise<Backtest> {
  checkSettings('backtestHedge', options, ['history', 'every', ...RUN_SETTINGS]);
  const { history, every, paths, seed = 1, ...run } = options;
  const book = new Book(problem);
  const [recorder, accounts] = [new Recorder(book, run), [new Account(book, policy, run)]];
  if (!history) {
    if (every !== undefined) refuse('every', 'needs a history');
    return (await playAll(accounts, recorder.simulate(seed, 0, testPaths(paths))))[0];
  }
  if (paths !== undefined) refuse('paths', 'cannot be given beside a history');
  const { rebalances } = book.problem;
  const { rows, values } = windowsOf(book, history, every ?? rebalances);
  const [result] = await playAll(accounts, [await recorder.record(rows, values)]);
  // Overlapping windows hold little more evidence than the separate ones among them.
  const overlap = Math.max(rebalances / (every ?? rebalances), 1);
  return { ...result, standardError: result.standardError * Math.sqrt(overlap) };
}
