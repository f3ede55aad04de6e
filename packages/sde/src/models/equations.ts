import type { Expr } from '@kolmo/kernel';
import type { Correlation, Formula } from './fields.js';

/** Jumps of one kind, which may move several states at once. */
export interface Jump {
  /** Jumps per year. */
  readonly intensity: Formula;
  /** What a jump adds to each state. It may use the jump's own standard normal `Z` and uniform `U`. */
  readonly size: Readonly<Record<string, Formula>>;
  /** Subtracts the jumps' mean, so that `drift` stays the expected change. */
  readonly compensated?: boolean | undefined;
}

/**
 * d state = drift dt + diffusion dW + jumps, with one Brownian motion for each state that has a diffusion.
 * Formulas may use the states, the parameters, the time `t`, and the market's `spot`, `r` and `q`.
 */
export interface Equations {
  readonly parameters?: Readonly<Record<string, number | readonly number[]>> | undefined;
  /** Today's values. The asset's price is the state named `S`, or else the first one. */
  readonly state: Readonly<Record<string, Formula>>;
  readonly drift?: Readonly<Record<string, Formula>> | undefined;
  readonly diffusion?: Readonly<Record<string, Formula>> | undefined;
  /** Between the Brownian motions, in the order of `state`; text names a parameter. Zero if left out. */
  readonly correlation?: Correlation | string | undefined;
  readonly jumps?: readonly Jump[] | undefined;
  /** A state that falls to its level here stays there. */
  readonly absorbedAt?: Readonly<Record<string, number>> | undefined;
}

/** More names for a built-in model's coefficients, such as a value read from a table. */
export interface Derived {
  /** All that the formulas depend on. */
  readonly key: string;
  readonly values: Readonly<Record<string, number | ArrayLike<number>>>;
  formulas(scope: Readonly<Record<string, Expr>>): Record<string, Expr>;
}

export interface ModelEquations extends Equations {
  readonly derived?: Derived;
}
