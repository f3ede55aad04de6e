import { add, lt, max, select, sub } from '../graph/arithmetic.js';
import { closeLoop, openLoop, stateOf } from '../graph/loop.js';
import { constant, isConstant, loopParts, type Expr } from '../graph/node.js';
import type { Scopes } from '../graph/scopes.js';
import { LoopBuilder, resultOf } from './rebuild.js';

/** The shell of a loop that visits the steps of `forward` from last to first. */
export class BackwardLoop extends LoopBuilder {
  /** The forward step being undone. It is the same on all rows, which keeps tapes and tables fast. */
  readonly step: Expr;
  /** Whether the row took that step. */
  readonly taken: Expr;
  /** Set if rows stop at different steps. Then the states belong to an inner loop that runs once or is skipped. */
  readonly #outerIndex?: Expr;

  /** `recalled` gives the value of a node outside `forward`. */
  constructor(forward: Expr, scopes: Scopes, recalled = (node: Expr): Expr => node) {
    const { index, guard, initial } = loopParts(forward);
    const count = recalled(loopParts(forward).count);
    const stopsEarly = scopes.openIndices(guard).includes(index);
    const counter = openLoop(count);
    super(stopsEarly ? openLoop(1) : counter);
    const remaining = sub(sub(count, 1), counter);
    // The floor changes nothing, but shows that tapes are read in range.
    const step = isConstant(count) ? remaining : max(remaining, 0);
    // Adding the inner index, always 0, keeps the step's work inside the loop that can be skipped.
    this.step = stopsEarly ? add(step, this.index) : step;
    this.taken = stopsEarly ? lt(step, recalled(resultOf(forward, initial.length - 1))) : recalled(guard);
    if (stopsEarly) this.#outerIndex = counter;
  }

  /** As `set`, on the rows that took the step. */
  advance(state: Expr, next: Expr): void {
    this.set(state, select(this.taken, next, state));
  }

  results(next: readonly Expr[]): Expr[] {
    const outer = this.#outerIndex;
    if (!outer) return closeLoop(this.index, this.taken, this.initial, next);
    const states = this.initial.map((start, slot) => stateOf(outer, slot, start));
    return closeLoop(outer, constant(true), this.initial, closeLoop(this.index, this.taken, states, next));
  }
}
