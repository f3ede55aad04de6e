// A team's sums are as large as a network, so clearing them and then adding to them costs as much as the products do.
// An outer product that is the first to reach its sums stores them instead, and only the others are cleared.
import { flatten, isLiteral, type Operand, type Program, type Statement } from '@kolmo/kernel/target';

/** It includes both ends. */
type Range = readonly [first: number, last: number];

const ANYWHERE: Range = [-Infinity, Infinity];

export interface FirstSums {
  readonly stored: ReadonlySet<Statement>;
  readonly cleared: readonly Range[];
}

export function firstSums({ body, sums }: Program): FirstSums {
  const known = new Map<Operand, Range>();
  const rangeOf = (x: Operand): Range => (isLiteral(x) ? [x.value, x.value] : (known.get(x) ?? ANYWHERE));
  const plus = (a: Range, b: Range): Range => [a[0] + b[0], a[1] + b[1]];
  const outermost = new Set(body);
  const [reached, stored] = [[] as Range[], new Map<Statement, Range>()];
  for (const statement of flatten(body)) {
    if (statement.kind === 'for') known.set(statement.index, [0, rangeOf(statement.count)[1] - 1]);
    else if (statement.kind === 'set' && statement.op === 'add')
      known.set(statement.target, statement.args.map(rangeOf).reduce(plus));
    else if (statement.kind === 'store' && statement.buffer.space === 'sum')
      reached.push(plus(rangeOf(statement.position), [0, statement.offset ?? 0]));
    else if (statement.kind === 'outerSum') {
      const { position, left, right } = statement;
      const range = plus(rangeOf(position), [0, left.length * right.length - 1]);
      const isFirst = reached.every(([first, last]) => last < range[0] || first > range[1]);
      if (isFirst && isLiteral(position) && outermost.has(statement)) stored.set(statement, range);
      reached.push(range);
    }
  }
  const inOrder: Range[] = [[-1, -1], ...[...stored.values()].toSorted((a, b) => a[0] - b[0]), [sums, sums]];
  const gaps = inOrder.slice(1).map(([first], k): Range => [inOrder[k][1] + 1, first - 1]);
  return { stored: new Set(stored.keys()), cleared: gaps.filter(([first, last]) => first <= last) };
}
