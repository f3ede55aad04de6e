// One step of the learned search, as a formula that training and use share.
import {
  add,
  div,
  exp,
  log,
  lt,
  max,
  min,
  mul,
  select,
  sub,
  tanh,
  type Expr,
  type Value,
} from '@kolmo/kernel';
import { dense, lstm, network, type Bound, type Lstm, type LstmState, type Network } from '@kolmo/nn';

export type PolicyParts = { readonly memory: Lstm; readonly move: Network };

export const policyParts = (dimension: number, units: number): PolicyParts => ({
  memory: lstm({ inputs: 2 * dimension + 4, units }),
  move: network({ inputs: units, layers: [dense(dimension, 'identity', { gain: 0.3 })] }),
});

export interface SearchState extends LstmState {
  /** In the unit cube: the point to evaluate next. */
  readonly point: Expr;
  readonly best: Expr;
  /** The logarithm of the cost at `best`. */
  readonly least: Expr;
}

/** Costs are in units of that of missing every quote by all of its size. */
const COST_RANGE = { least: 1e-7, most: 1e3 };
export const logCost = (cost: Value): Expr => log(min(add(cost, COST_RANGE.least), COST_RANGE.most));
export const NO_COST_YET = Math.log(2 * COST_RANGE.most);

/** Steps shrink with the misses, so that the same moves serve far from the minimum and near it. */
const reach = (least: Expr): Expr => mul(0.35, exp(div(min(least, 0), 3)));

/** Takes the log cost at the state's point, and the share of the evaluations that is spent. */
export function advance(
  { memory, move }: Bound<PolicyParts>,
  state: SearchState,
  value: Expr,
  spent: Value,
): SearchState {
  const isBetter = lt(value, state.least);
  const [best, least] = [select(isBetter, state.point, state.best), min(value, state.least)];
  // Each input is brought to about unit size. Saved weights depend on these constants.
  const next = memory.step(state, [
    tanh(div(sub(state.point, state.best), reach(state.least))),
    sub(mul(4, best), 2),
    tanh(mul(0.5, sub(value, state.least))),
    add(mul(0.4, value), 1.5),
    add(mul(0.4, least), 1.5),
    sub(mul(2, spent), 1),
  ]);
  const point = min(max(add(state.point, mul(reach(least), move(next.hidden))), 0), 1);
  return { hidden: next.hidden, cell: next.cell, point, best, least };
}
