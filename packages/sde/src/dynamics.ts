// What a scheme makes of a model: formulas that turn normal draws into a path.
import { type Expr, flatten, type Mapped, shapedLike, type Value } from '@kolmo/kernel';

/** One time step. Its values are the same on all paths. */
export interface Step {
  /** Counts the steps from 0. */
  readonly number: Expr;
  /** The middle of the step, in years from today. */
  readonly time: Expr;
  readonly dt: Expr;
  readonly rate: Expr;
  readonly dividendYield: Expr;
}

/** The time from one observation date to the next, which is cut into steps of length `dt`. */
export interface Interval {
  readonly start: Expr;
  readonly end: Expr;
  readonly dt: Expr;
  /** For a scheme that `takesJumps`: a normal amount to add to the log price. */
  readonly jumps?: { readonly mean: Expr; readonly variance: Expr };
}

/** For continuous monitoring: a coordinate in which the price moves like a Brownian motion between dates. */
export interface Bridge {
  /** The price's coordinate less that of `level`. */
  readonly heightAbove: (level: Expr) => Expr;
  /** The price whose coordinate is `rise` above that of `level`. */
  readonly raise?: (level: Expr, rise: Expr) => Expr;
  /** The coordinate's quadratic variation since today. */
  readonly variance: Expr;
  /** How much the variance per year rises with the coordinate, if `variance` follows it between dates. */
  readonly leverage?: Expr;
}

/** A part of the log price that is exactly normal, under the scheme, given all other noise. */
export interface GaussianPart {
  /** Its value, summed since today. With several assets, their mean weighted by spot. */
  readonly shock: Expr;
  /** The variance of `shock`, given the other noise. */
  readonly variance: Expr;
  /** The expectation of the mean price of the assets, given the other noise. */
  readonly forward: Expr;
  /** The price that `forward` is the expectation of, if that is not the snapshot's. */
  readonly price?: Expr;
  /** `variance` less its expectation, where that is known and they differ. */
  readonly varianceSurprise?: Expr;
}

/** A path on one date. Whatever a caller leaves unused costs nothing. */
export interface Snapshot {
  /** The model's states by name. */
  readonly variables: Readonly<Record<string, Expr>>;
  /** A vector if there are several assets. */
  readonly price: Expr;
  readonly bridge?: Bridge | undefined;
  /** The expectation of `price` under the scheme, with no step bias, given the cash dividends paid. */
  readonly expectedPrice?: Expr | undefined;
  readonly gaussian?: GaussianPart | undefined;
  /** The discount factor from today along this path, if rates are random. Read it through `Rates`. */
  readonly discount?: Expr | undefined;
}

export interface Dynamics<State> {
  /** Independent standard normals that `step` takes. */
  readonly factors: number;
  /** Further ones that `arrive` takes. */
  readonly dateFactors: number;
  /** The first this many of `factors` matter enough for Sobol points. By default all do. */
  readonly leadingFactors?: number | undefined;
  /** The steps' normals are the increments of Brownian motions, so that each path converges as its steps shrink. */
  readonly brownian?: boolean | undefined;
  /** Steps of any length give the model's own distribution. */
  readonly exact: boolean;
  /** Multiplying the spot multiplies the price path and changes nothing else. */
  readonly scalesWithSpot: boolean;
  /** `arrive` adds a normal shock to the log price, and the same draw can serve the interval's `jumps`. */
  readonly takesJumps?: boolean | undefined;
  /** The state that is the asset's price. */
  readonly asset: string;
  readonly initial: State;
  step(state: Mapped<State>, step: Step, normals: Expr): Mapped<State, Value>;
  /** Finishes an interval, for work that is needed once per date and not in every step. */
  arrive?(state: Mapped<State>, interval: Interval, normals: Expr): Mapped<State, Value>;
  observe(state: Mapped<State>): Snapshot;
  /** Lowers the price, and leaves `expectedPrice` alone. Cash dividends need it, unless the path `scalesWithSpot`. */
  fallTo?(state: Mapped<State>, price: Expr): Mapped<State, Value>;
  /** The path with new values for some of its states. Only the snapshot's `variables` stay meaningful. */
  moveTo?(state: Mapped<State>, variables: Readonly<Record<string, Expr>>): Mapped<State, Value>;
  /** Pays the dividends of one of the market's ex-dates, counted from 1. Number 0 pays nothing. */
  payDividend?(state: Mapped<State>, exDate: Expr): Mapped<State, Value>;
}

/** A state with its numbers turned into formulas. */
export const toFormulas = (tree: unknown): Mapped<unknown> => shapedLike(tree, flatten(tree));
