import type { Expr, Mapped } from '@kolmo/kernel';
import type { KernelValues, Observer, Snapshot } from '@kolmo/sde/engine';

/** Follows a path over the fixings, then gives the amount paid at expiry. */
export interface Payoff<State> extends Observer<State> {
  pay(state: Mapped<State>, last: Snapshot): Expr;
}

/** A product as a simulation sees it. */
export interface Contract {
  /** Contracts with one key have the same formulas, whatever their numbers. */
  readonly key: string;
  readonly values: KernelValues;
  readonly expiry: number;
  /** When the payoff observes the path. `continuous` is after every step. */
  readonly fixings: readonly number[] | 'continuous';
  readonly payoff: Payoff<unknown>;
  /** The plain option that the product is most like, for control variates. The default strike is the spot. */
  readonly resembles: { readonly on: 'last' | 'average'; readonly strike?: number; readonly sign: number };
  /**
   * How far the spot may move with the price staying smooth, given that distance for an option that looks
   * at one `time` alone. By default, the distance for the first fixing.
   */
  smoothWithin?(distanceFor: (time: number) => number, spot: number): number;
}

export const NUMBER_OF_FIXINGS = 'product.fixingCount';
