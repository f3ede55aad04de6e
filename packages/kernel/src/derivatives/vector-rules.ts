// The derivatives of the operations that move or combine a vector's elements, each beside its transpose.
import { eq, gt, le, mul, select, toReal } from '../graph/arithmetic.js';
import { SCALAR, type Expr, type Op } from '../graph/node.js';
import { entryPositions, outer } from '../graph/outer.js';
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
function wholeOrNothing(term: Term, length: number): Term {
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

/** The tangent of an operation that is linear in each of its two vectors. */
function bilinear(
  [first, second]: readonly Expr[],
  [ofFirst, ofSecond]: readonly (Term | undefined)[],
  apply: (a: Expr, b: Expr) => Expr,
): Term | undefined {
  const [a, b] = [ofFirst && whole(ofFirst, first.length), ofSecond && whole(ofSecond, second.length)];
  return total([a && tainted(a, apply(a.value, second)), b && tainted(b, apply(first, b.value))]);
}

function product(transposed: boolean): VectorRule {
  return {
    forward: ({ args, value }, tangents) =>
      bilinear(args, tangents, (matrix, vector) =>
        matVec(matrix, vector, { transposed, lower: value === 1 }),
      ),
    reverse({ args: [matrix, vector], value, length }, adjoint) {
      const [lower, term] = [value === 1, whole(adjoint, length)];
      const [left, right] = transposed ? [vector, term.value] : [term.value, vector];
      const [row, column] = entryPositions(matrix.length, right.length);
      const entries = tainted(term, outer(left, right));
      return [
        { arg: 0, term: lower ? restrict(entries, [le(column, row)]) : entries },
        { arg: 1, term: tainted(term, matVec(matrix, term.value, { transposed: !transposed, lower })) },
      ];
    },
  };
}

const outerProduct: VectorRule = {
  forward: ({ args }, tangents) => bilinear(args, tangents, outer),
  reverse({ args: [left, right], length }, adjoint) {
    const term = whole(adjoint, length);
    return [
      { arg: 0, term: tainted(term, matVec(term.value, right)) },
      { arg: 1, term: tainted(term, matVec(term.value, left, { transposed: true })) },
    ];
  },
};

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
  outer: outerProduct,
});

export const vectorRules = /* @__PURE__ */ rules();
