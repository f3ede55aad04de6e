// What every solver here works on: a process, dates on which to decide, and actions that lead between regimes.
import type { Expr, Value } from '@kolmo/kernel';
import type { RateDetails } from '@kolmo/pricing';
import type { KernelValues, ObservationDate, Process } from '@kolmo/sde/engine';

export type Named = Readonly<Record<string, Expr>>;

/** All that may be known when deciding. */
export interface Scene {
  /** Counts the decision dates from 0. */
  readonly date: Expr;
  readonly time: Expr;
  readonly isLast: Expr;
  /** The model's states and the problem's memory by name. `S` is always the asset. */
  readonly variables: Named;
}

/** The regime of a problem that is over. Nothing is paid in it. */
export const ENDED = -1;

export type Position = Readonly<Record<string, number | string>>;

export interface Action {
  readonly name: string;
  /** Paid now, in this date's money. */
  readonly reward: Value;
  /** The regime on the next date, or `ENDED`. */
  readonly next: Value;
  /** By default always. Some action must be allowed in every regime. */
  readonly allowed?: Expr | undefined;
  /** An impulse: new values for some of the model's states. */
  readonly moveTo?: Readonly<Record<string, Value>> | undefined;
}

/** One input of the regression. */
export interface Feature {
  readonly value: Expr;
  /** How much of the polynomial's degree each power of it uses up: 1, the default, for those that matter most. */
  readonly cost?: number | undefined;
}

/** Path-dependent state, such as a running average or whether a barrier was touched. */
export interface Memory {
  /** When it is updated besides the decision dates. On those it is updated before deciding. */
  readonly times?: readonly number[] | undefined;
  start(variables: Named): Readonly<Record<string, Value>>;
  /** `date.index` counts the updates from 0. */
  update(memory: Named, variables: Named, date: ObservationDate): Readonly<Record<string, Value>>;
}

/** Choose an action on each date so that the expected sum of discounted rewards is largest. */
export interface DecisionProblem {
  /** Problems with one key and one `process.key` have the same formulas, whatever their numbers. */
  readonly key: string;
  readonly process: Process;
  /** The decision dates in years, rising. The first may be 0. Nothing is paid after the last. */
  readonly times: readonly number[];
  /** Simulation steps in all, for a scheme that is not exact. */
  readonly steps?: number | undefined;
  /** The numbers for the parameters and lookups of the formulas below. */
  readonly values: KernelValues;
  /** How many regimes there are, numbered from 0, such as levels of inventory. Plain stopping has one. */
  readonly regimes: number;
  readonly startRegime: number;
  /** With `min`, whoever decides pays: rewards are still their gains, and prices are reported with the other sign. */
  readonly sense?: 'max' | 'min' | undefined;
  /** The dates stand for all times up to the last, so a policy answers for a time between them too. */
  readonly isContinuous?: boolean | undefined;
  /** Regimes are equal steps of one quantity from 0. Any number between them is one too, with values interpolated. */
  readonly isGraded?: boolean | undefined;
  /** What each regime means to a user, such as `{ inventory: 20 }`. */
  readonly positions?: readonly Position[] | undefined;
  /** What a user should know about how the problem was posed. */
  readonly notes?: readonly string[] | undefined;
  /** What a price should come with, such as a swap's par rate. */
  readonly details?: RateDetails | undefined;
  readonly memory?: Memory | undefined;
  /**
   * `regime` is a whole number held as a real: one, or a vector of them, so use element-wise operations on it.
   * Of actions that are worth the same, the first is taken.
   */
  actions(scene: Scene, regime: Expr): readonly Action[];
  /** What to regress on by default. Without it, every variable. */
  features?(scene: Scene): readonly Feature[];
  /** False where no regime has more than one action, as out of the money. Such rows are fitted apart. */
  hasChoice?(scene: Scene): Expr;
  /** The regression fits the value of continuing less this. With the payoff, that is the timing value. */
  baseline?(scene: Scene, regime: Expr): Expr;
  /** Further names for formulas of features that a user types. */
  names?(scene: Scene): Named;
  /** For Greeks, if `values` depend on the model or the market: the same problem under another process. */
  under?(process: Process): DecisionProblem;
}
