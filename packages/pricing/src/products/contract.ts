import type { Expr, Mapped, Value } from '@kolmo/kernel';
import type { KernelValues, ObservationDate, Snapshot } from '@kolmo/sde/engine';

export interface Fixing extends ObservationDate {
  /** Today's value, on this path, of 1 paid on this date. */
  readonly discount: Expr;
}

/** Follows a path over the fixings, remembering only its own state, and says what is paid. */
export interface Payoff<State> {
  start(today: Snapshot): State;
  observe(state: Mapped<State>, snapshot: Snapshot, fixing: Fixing): Mapped<State, Value>;
  /** The amount paid at expiry. */
  pay(state: Mapped<State>, last: Snapshot): Expr;
  /** Today's value of all that was paid on the fixings. */
  paidEarlier?(state: Mapped<State>): Expr;
}

/** A product as a simulation sees it. */
export interface Contract {
  /** Contracts with one key have the same formulas, whatever their numbers. */
  readonly key: string;
  readonly values: KernelValues;
  readonly expiry: number;
  /** When the payoff observes the path. `continuous` is after every step. */
  readonly fixings: readonly number[] | 'continuous';
  /** The payoff approximates something between steps, so their number matters even under an exact scheme. */
  readonly needsSteps?: boolean;
  readonly payoff: Payoff<unknown>;
  /** The plain option that the product is most like, for control variates. The default strike is the spot. */
  readonly resembles: { readonly on: 'last' | 'average'; readonly strike?: number; readonly sign: number };
  /** Further control variates, each with mean zero under the scheme. */
  controls?(last: Snapshot): Expr[];
  /**
   * How far the spot may move with the price staying smooth, given that distance for an option that looks
   * at one `time` alone. By default, the distance for the first fixing.
   */
  smoothWithin?(distanceFor: (time: number) => number, spot: number): number;
  /** 1 or -1 if the price is smooth only above or only below this spot, which is then moved that way alone. */
  smoothSide?(spot: number): number | undefined;
}

export const NUMBER_OF_FIXINGS = 'product.fixingCount';

/** Stands for a level that no price reaches. It is finite in float32. */
export const UNREACHABLE = 1e30;

export const atExpiry = (amount: (last: Snapshot) => Expr): Payoff<unknown> => ({
  start: () => ({}),
  observe: () => ({}),
  pay: (_, last) => amount(last),
});
