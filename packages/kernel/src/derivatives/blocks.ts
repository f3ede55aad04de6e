import { add, bits, max, min, mul, sub } from '../graph/arithmetic.js';
import { closeLoop, openLoop, stateOf } from '../graph/loop.js';
import { loopParts, type Expr } from '../graph/node.js';
import type { Scopes } from '../graph/scopes.js';
import { Copier, countingSteps, resultOf } from './rebuild.js';
import { stepLimit } from './tape.js';

/** Indices that count to `count` in blocks of 2^`exponent`: the step is `first + offset`. */
export function openBlocks(count: Expr, exponent: number): { block: Expr; first: Expr; offset: Expr } {
  const size = 2 ** exponent;
  const block = openLoop(bits.shiftRight(add(max(count, 0), size - 1), exponent));
  const first = mul(block, size);
  return { block, first, offset: openLoop(min(sub(count, first), size)) };
}

/** `loop` as a loop over blocks of 2^`exponent` steps, with the same slots. */
export function inBlocks(loop: Expr, exponent: number, scopes: Scopes): Expr {
  const { count, initial } = loopParts(loop);
  const copier = new Copier(scopes);
  const statesOf = (index: Expr): Expr[] => initial.map((start, slot) => stateOf(index, slot, start));
  const close = (...parts: Parameters<typeof closeLoop>): Expr =>
    countingSteps(closeLoop(...parts)[0].args[0]);

  const { block, first, offset } = openBlocks(count, exponent);
  const atStart = statesOf(block);
  const { guard, next } = copier.step(loop, min(add(first, offset), stepLimit(loop) - 1), statesOf(offset));
  const steps = close(offset, guard, atStart, next);
  const atEnd = initial.map((_, slot) => resultOf(steps, slot));
  return close(block, copier.step(loop, first, atStart).guard, initial, atEnd);
}
