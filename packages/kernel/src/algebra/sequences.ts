// Operations along a vector, each in a number of nodes that does not depend on its length.
import { add, bits, eq, ge, lt, max, min, mul, select, sub } from '../graph/arithmetic.js';
import { toExpr, toInt, toReal } from '../graph/arithmetic.js';
import { loop } from '../graph/loop.js';
import { SCALAR, type Expr, type Value } from '../graph/node.js';
import { gather, iota, scatter, stack, unset } from '../graph/vectors.js';

/** Numbers and vectors, end to end. */
export function concat(...values: Value[]): Expr {
  const given = values.map(toExpr);
  if (given.every((part) => part.length === SCALAR)) return stack(given);
  const parts = given.every((part) => part.type === given[0].type) ? given : given.map(toReal);
  if (parts.length === 1) return parts[0];
  const total = parts.reduce((length, part) => length + (part.length || 1), 0);
  let joined = unset(total, parts[0].type);
  let start = 0;
  for (const part of parts) {
    joined = scatter(joined, part.length === SCALAR ? start : add(start, iota(part.length)), part);
    start += part.length || 1;
  }
  return joined;
}

/** The product of the elements. */
export function prod(values: Value): Expr {
  const x = toReal(values);
  if (x.length === SCALAR) return x;
  return loop({ count: x.length, state: 1, step: (product, k) => mul(product, gather(x, k)) });
}

/** Element k is the sum of elements 0 to k. */
export function cumsum(values: Value): Expr {
  const x = toReal(values);
  if (x.length === SCALAR) return x;
  return loop({
    count: x.length,
    state: { total: 0, totals: unset(x.length) },
    step: (state, k) => {
      const total = add(state.total, gather(x, k));
      return { total, totals: scatter(state.totals, k, total) };
    },
  }).totals;
}

/** Up to this many elements are sorted in registers. */
const MOST_UNROLLED = 8;

/** The opposite orders of `min` and `max` send a tie's derivatives different ways. */
function sortByInsertion(x: Expr): Expr {
  const sorted: Expr[] = [];
  for (let k = 0; k < x.length; k++) {
    let rest = gather(x, k);
    for (const [place, held] of sorted.entries()) [sorted[place], rest] = [min(held, rest), max(rest, held)];
    sorted.push(rest);
  }
  return stack(sorted);
}

/**
 * The elements in rising order; one NaN makes them all NaN. This is Batcher's bitonic network in the form
 * whose comparisons all point one way, so a partner past the end can simply be left out.
 */
export function sort(values: Value): Expr {
  const x = toReal(values);
  if (x.length <= 1) return x;
  if (x.length <= MOST_UNROLLED) return sortByInsertion(x);
  const levels = Math.ceil(Math.log2(x.length));
  const position = iota(x.length);
  return loop({
    count: (levels * (levels + 1)) / 2,
    // Sorted runs of `run` elements merge in pairs: once mirrored, then at strides run / 2, …, 1.
    state: { x, run: toInt(1), stride: toInt(1) },
    step: ({ x: current, run, stride }) => {
      const flipped = select(eq(stride, run), sub(add(run, run), 1), stride);
      const wanted = bits.xor(position, flipped);
      const partner = select(ge(wanted, x.length), position, wanted);
      const other = gather(current, partner);
      // On a tie each keeps its own element, so that no derivative is lost or counted twice.
      const exchanged = select(lt(position, partner), min(current, other), max(current, other));
      const isMerged = eq(stride, 1);
      return {
        x: select(eq(current, other), current, exchanged),
        run: select(isMerged, add(run, run), run),
        stride: select(isMerged, add(run, run), bits.shiftRight(stride, 1)),
      };
    },
  }).x;
}
