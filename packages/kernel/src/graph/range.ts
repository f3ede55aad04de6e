import type { Expr } from './node.js';
import { visitNew } from './walk.js';

export type Range = readonly [low: number, high: number];

export const ANY_INT: Range = [-(2 ** 31), 2 ** 31 - 1];
const known = /* @__PURE__ */ new WeakMap<Expr, Range>();

export const isWithin = (vector: Expr, [low, high]: Range): boolean => low >= 0 && high < vector.length;

const hull = (...values: number[]): Range => [Math.min(...values), Math.max(...values)];

function bounds(node: Expr): Range {
  const of = (k: number): Range => known.get(node.args[k])!;
  switch (node.op) {
    case 'constant':
      return [node.value!, node.value!];
    case 'parameter':
      return node.value === undefined ? ANY_INT : [0, node.value];
    case 'iota':
      return [0, node.length - 1];
    case 'index':
      return [0, Math.max(of(0)[1] - 1, 0)];
    case 'broadcast':
      return of(0);
    case 'select':
      return hull(...of(1), ...of(2));
    case 'shiftRight': {
      const [low, high] = of(0);
      return [0, (low < 0 ? -1 : high) >>> node.value!];
    }
    case 'add':
    case 'sub':
    case 'mul':
    case 'min':
    case 'max':
    case 'bitAnd': {
      const [[a, b], [c, d]] = [of(0), of(1)];
      if (node.op === 'add') return [a + c, b + d];
      if (node.op === 'sub') return [a - d, b - c];
      if (node.op === 'mul') return hull(a * c, a * d, b * c, b * d);
      if (node.op === 'bitAnd') return c >= 0 ? [0, d] : a >= 0 ? [0, b] : ANY_INT;
      return [Math[node.op](a, c), Math[node.op](b, d)];
    }
    default:
      return ANY_INT;
  }
}

const integerArgs = (node: Expr): readonly Expr[] =>
  node.type === 'int' ? node.args.filter(({ type }) => type === 'int') : [];

function remember(node: Expr): void {
  const range = node.type === 'int' ? bounds(node) : ANY_INT;
  known.set(node, range[0] < ANY_INT[0] || range[1] > ANY_INT[1] ? ANY_INT : range);
}

/** Bounds on an integer that hold on every row and step: they size tapes and remove index checks. */
export function rangeOf(root: Expr): Range {
  if (!known.has(root)) visitNew([root], known, remember, integerArgs);
  return known.get(root)!;
}
