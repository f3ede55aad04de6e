import type { Correlation, Formula } from './fields.js';

/**
 * d state = drift dt + diffusion dW, with one Brownian motion for each state that has a diffusion.
 * Formulas may use the states, the parameters, the time `t`, and the market's `spot`, `r` and `q`.
 */
export interface Equations {
  readonly parameters?: Readonly<Record<string, number | readonly number[]>> | undefined;
  /** Today's values. The asset's price is the state named `S`, or else the first one. */
  readonly state: Readonly<Record<string, Formula>>;
  readonly drift?: Readonly<Record<string, Formula>> | undefined;
  readonly diffusion: Readonly<Record<string, Formula>>;
  /** Between the Brownian motions, in the order of `state`; text names a parameter. Zero if left out. */
  readonly correlation?: Correlation | string | undefined;
}
