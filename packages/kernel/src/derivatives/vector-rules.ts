// The derivatives of the operations that move or combine a vector's elements, each beside its transpose.
import { add, div, eq, ge, gt, le, lt, mul, select, sub, toInt, toReal } from '../graph/arithmetic.js';
import { SCALAR, type Expr, type Op } from '../graph/node.js';
import { gather, iota, largest, matVec, scatter, scatterAdd } from '../graph/vectors.js';
import { smallest, stack, sum, unset } from '../graph/vectors.js';
import { holds, restrict, settle, tainted } from './terms.js';
import { termOf, total, whole, without, type Mask, type Term } from './terms.js';

/** An adjoint for argument `arg`, or for its elements at `positions` only. */
export interface Share {
  readonly arg: number;
  readonly term: Term;
  readonly positions?: Expr;
}

interface VectorRule {
  forward(node: Expr, tangents: readonly (Term | undefined)[]): Term | undefined;
  reverse(node: Expr, adjoint: Term): Share[];
}

/** The tangent of `node` as a formula. Storage that is not yet written needs no zeros. */
export function tangentValue(node: Expr, term: Term | undefined): Expr {
  return !term && node.op === 'unset' ? unset(node.length) : settle(term, node.length);
}

/** As `whole`, but still known to be zero on rows where every element is masked. */
export function wholeOrNothing(term: Term, length: number): Term {
  const result = whole(term, length);
  const elements = without(term.where, result.where);
  if (elements.length === 0) return result;
  return { ...result, where: [...result.where, gt(largest(holds(elements)), 0)] };
}

export function summed(term: Term, length: number): Term {
  const all = wholeOrNothing(term, length);
  return { ...all, value: all.value.op === 'broadcast' ? mul(all.value.args[0], length) : sum(all.value) };
}

function picked({ value, where, pending }: Term, positions: Expr | number): Term {
  const pick = (x: Expr): Expr => (x.length === SCALAR ? x : gather(x, positions));
  const conditions = new Map(where.map((condition) => [condition, pick(condition)]));
  const masked = (mask: Mask): Mask => mask.map((condition) => conditions.get(condition) ?? pick(condition));
  return { value: pick(value), where: masked(where), pending: masked(pending) };
}

/** True at the first element that equals the largest or smallest, so that a tie counts once. */
function winner(node: Expr): Mask {
  const [x] = node.args;
  const position = toReal(iota(x.length));
  return [eq(position, smallest(select(eq(x, node), position, x.length)))];
}

const extreme: VectorRule = {
  forward: (node, [tangent]) => summed(restrict(tangent!, winner(node)), node.args[0].length),
  reverse: (node, adjoint) => [{ arg: 0, term: restrict(adjoint, winner(node)) }],
};

/** The row and column of each entry of a row-major matrix. */
function entryPositions(entries: number, columns: number): [row: Expr, column: Expr] {
  const entry = iota(entries);
  // In float32 the quotient can be off by one.
  const guess = toInt(div(entry, columns));
  const rest = sub(entry, mul(guess, columns));
  const row = sub(add(guess, toInt(ge(rest, columns))), toInt(lt(rest, 0)));
  return [row, sub(entry, mul(row, columns))];
}

function product(transposed: boolean): VectorRule {
  return {
    forward({ args: [matrix, vector], value }, [ofMatrix, ofVector]) {
      const options = { transposed, lower: value === 1 };
      const [a, b] = [ofMatrix && whole(ofMatrix, matrix.length), ofVector && whole(ofVector, vector.length)];
      return total([
        a && tainted(a, matVec(a.value, vector, options)),
        b && tainted(b, matVec(matrix, b.value, options)),
      ]);
    },
    reverse({ args: [matrix, vector], value, length }, adjoint) {
      const [lower, term] = [value === 1, whole(adjoint, length)];
      const [left, right] = transposed ? [vector, term.value] : [term.value, vector];
      const [row, column] = entryPositions(matrix.length, right.length);
      const outer = tainted(term, mul(gather(left, row), gather(right, column)));
      return [
        { arg: 0, term: lower ? restrict(outer, [le(column, row)]) : outer },
        { arg: 1, term: tainted(term, matVec(matrix, term.value, { transposed: !transposed, lower })) },
      ];
    },
  };
}

function update(adds: boolean): VectorRule {
  return {
    forward({ args: [vector, positions, values] }, [before, , given]) {
      const start = tangentValue(vector, before);
      if (adds && !given) return before;
      return termOf((adds ? scatterAdd : scatter)(start, positions, settle(given, values.length)));
    },
    reverse({ args: [, positions], length }, adjoint) {
      const term = whole(adjoint, length);
      return [
        { arg: 0, term: adds ? adjoint : { ...term, value: scatter(term.value, positions, 0) } },
        { arg: 2, term: picked(adjoint, positions) },
      ];
    },
  };
}

const rules = (): Partial<Record<Op, VectorRule>> => ({
  stack: {
    forward: (_, tangents) => termOf(stack(tangents.map((tangent) => settle(tangent, SCALAR)))),
    reverse: ({ args }, adjoint) => args.map((_, arg) => ({ arg, term: picked(adjoint, arg) })),
  },
  gather: {
    forward: ({ args }, [tangent]) => picked(tangent!, args[1]),
    reverse: ({ args: [, positions], length }, adjoint) => [
      { arg: 0, term: wholeOrNothing(adjoint, length), positions },
    ],
  },
  scatter: update(false),
  scatterAdd: update(true),
  sum: {
    forward: ({ args }, [tangent]) => summed(tangent!, args[0].length),
    reverse: (_, term) => [{ arg: 0, term }],
  },
  largest: extreme,
  smallest: extreme,
  matVec: product(false),
  vecMat: product(true),
});

export const vectorRules = /* @__PURE__ */ rules();
