import { add, lt, max, select, sub } from '../graph/arithmetic.js';
import { closeLoop, openLoop, stateOf } from '../graph/loop.js';
import { constant, isConstant, loopParts, type Expr } from '../graph/node.js';
import type { Scopes } from '../graph/scopes.js';
import { openBlocks } from './blocks.js';
import { LoopBuilder, resultOf } from './rebuild.js';
import { stepLimit } from './tape.js';

interface Level {
  readonly index: Expr;
  readonly guard: Expr;
}

/** A `while` loop that may take this many steps skips those that no row took in blocks. */
const MANY_STEPS = 64;

/** The loops that count the steps, outermost first, and how many they have counted. */
function counting(forward: Expr, count: Expr, stepsTaken?: Expr): { levels: Level[]; counted: Expr } {
  const limit = stepLimit(forward, MANY_STEPS ** 2);
  if (!stepsTaken || limit < MANY_STEPS) {
    const index = openLoop(count);
    return { levels: [{ index, guard: constant(true) }], counted: index };
  }
  const { block, first, offset } = openBlocks(count, Math.floor(Math.log2(limit) / 2));
  const earliest = sub(sub(count, first), offset.args[0]);
  const levels = [
    { index: block, guard: constant(true) },
    { index: offset, guard: lt(earliest, stepsTaken) },
  ];
  return { levels, counted: add(first, offset) };
}

/** The shell of a loop that visits the steps of `forward` from last to first. */
export class BackwardLoop extends LoopBuilder {
  /** The forward step being undone. It is the same on all rows, which keeps tapes and tables fast. */
  readonly step: Expr;
  /** Whether the row took that step. */
  readonly taken: Expr;
  /** If rows stop at different steps, the loops around this one, which then runs once or is skipped. */
  readonly #around: readonly Level[];

  /** `recalled` gives the value of a node outside `forward`. */
  constructor(forward: Expr, scopes: Scopes, recalled = (node: Expr): Expr => node) {
    const { index, guard, initial } = loopParts(forward);
    const count = recalled(loopParts(forward).count);
    const stopsEarly = scopes.openIndices(guard).includes(index);
    const stepsTaken = stopsEarly ? recalled(resultOf(forward, initial.length - 1)) : undefined;
    const { levels, counted } = counting(forward, count, stepsTaken);
    super(stopsEarly ? openLoop(1) : counted);
    const remaining = sub(sub(count, 1), counted);
    // The floor changes nothing, but shows that tapes are read in range.
    const step = isConstant(count) && !stopsEarly ? remaining : max(remaining, 0);
    // Adding the inner index, always 0, keeps the step's work inside the loop that can be skipped.
    this.step = stopsEarly ? add(step, this.index) : step;
    this.taken = stepsTaken ? lt(step, stepsTaken) : recalled(guard);
    this.#around = stopsEarly ? levels : [];
  }

  /** As `set`, on the rows that took the step. */
  advance(state: Expr, next: Expr): void {
    this.set(state, select(this.taken, next, state));
  }

  results(next: readonly Expr[]): Expr[] {
    const close = ([{ index, guard }, ...inner]: readonly Level[], initial: readonly Expr[]): Expr[] => {
      const states = initial.map((start, slot) => stateOf(index, slot, start));
      return closeLoop(index, guard, initial, inner.length > 0 ? close(inner, states) : next);
    };
    return close([...this.#around, { index: this.index, guard: this.taken }], this.initial);
  }
}
