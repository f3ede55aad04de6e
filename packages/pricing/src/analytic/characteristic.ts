import type { Complex, Expr } from '@kolmo/kernel';

/**
 * A model for Fourier pricing: the law of X = ln(S / F) at one expiry, as formulas. They must work element
 * by element, since they are also given vectors. Keep the object: its compiled code is cached by it.
 */
export interface CharacteristicFunction<Name extends string = string> {
  readonly parameters: readonly Name[];
  /** ln E[exp(z X)], which is the log of the characteristic function at u = -i z. It is 0 at z = 0 and 1. */
  logMoment(z: Complex, expiry: Expr, parameters: Readonly<Record<Name, Expr>>): Complex;
  /**
   * Whether E[exp(order X)] is finite, for a real order outside [0, 1]. With it, prices far from the money keep
   * their relative accuracy. Without it, errors are relative to the forward.
   */
  hasMoment?(order: Expr, expiry: Expr, parameters: Readonly<Record<Name, Expr>>): Expr;
  /**
   * `logMoment` has no singularity or cut off the real axis, so the path of integration may bend away from
   * the vertical to damp oscillations. Without it, slowly decaying functions need many more nodes.
   */
  readonly isAnalytic?: boolean;
  /**
   * For a function that can die away and rise again: the frequency of its first new peak, or 0 if none matters.
   * COS and Carr-Madan sum past it. The contour method refuses a function with this field and no `envelope`.
   */
  revival?(expiry: number, parameters: Readonly<Record<Name, number>>): number;
  /**
   * A bound on the real part of `logMoment` that does not oscillate. With it a vertical contour is as sound as a
   * bent one: its steps follow how fast the function grows to either side, and it ends after the last peak.
   */
  envelope?(z: Complex, expiry: Expr, parameters: Readonly<Record<Name, Expr>>): Expr;
}

/** A characteristic function with its expiry and parameters filled in. */
export interface Law {
  readonly logMoment: (z: Complex) => Complex;
  readonly hasMoment?: ((order: Expr) => Expr) | undefined;
  readonly envelope?: ((z: Complex) => Expr) | undefined;
  readonly isAnalytic: boolean;
}
