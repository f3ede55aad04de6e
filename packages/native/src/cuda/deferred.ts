// A team's own copy of a gradient is as large as the network, and writing it takes longer than the rest of a step.
// So where it can, a team only keeps the two factors of an outer product, and `reduce` multiplies those of all rows.
import { flatten, isLiteral, sizeOf } from '@kolmo/kernel/target';
import type { Operand, OuterSum, Program, Statement } from '@kolmo/kernel/target';
import { TEAM_ROWS, WIDEST } from './team.js';

/** It includes both ends. */
export type Range = readonly [first: number, last: number];

const ANYWHERE: Range = [-Infinity, Infinity];

/**
 * A matrix among the sums, and the outer products that alone add to it. Their factors are kept as slabs, which hold the
 * left and then the right factor for a few rows: `WIDEST` bytes of each element. The slabs of all tiles lie together.
 */
export interface Deferred {
  readonly position: number;
  readonly height: number;
  readonly width: number;
  readonly terms: readonly OuterSum[];
  readonly slabBytes: number;
  /** For one tile: its slabs, and the bytes of the matrices before this one. */
  readonly slabs: number;
  readonly bytesBefore: number;
}

export interface SumPlan {
  readonly deferred: readonly Deferred[];
  /** The factors of one tile. */
  readonly keptBytes: number;
  /** The other sums, of which each block has its own. */
  readonly own: readonly Range[];
}

/** The sums that each statement may add to. */
function reachOf(body: readonly Statement[]): Map<Statement, Range> {
  const known = new Map<Operand, Range>();
  const rangeOf = (x: Operand): Range => (isLiteral(x) ? [x.value, x.value] : (known.get(x) ?? ANYWHERE));
  const plus = (a: Range, b: Range): Range => [a[0] + b[0], a[1] + b[1]];
  const reach = new Map<Statement, Range>();
  for (const statement of flatten(body)) {
    if (statement.kind === 'for') known.set(statement.index, [0, rangeOf(statement.count)[1] - 1]);
    else if (statement.kind === 'set' && statement.op === 'add')
      known.set(statement.target, statement.args.map(rangeOf).reduce(plus));
    else if (statement.kind === 'store' && statement.buffer.space === 'sum')
      reach.set(statement, plus(rangeOf(statement.position), [0, statement.offset ?? 0]));
    else if (statement.kind === 'outerSum')
      reach.set(
        statement,
        plus(rangeOf(statement.position), [0, statement.left.length * statement.right.length - 1]),
      );
  }
  return reach;
}

export function planSums({ body, sums, precision }: Program): SumPlan {
  const reach = reachOf(body);
  const alike = new Map<string, OuterSum[]>();
  for (const statement of body) {
    if (statement.kind !== 'outerSum' || !isLiteral(statement.position)) continue;
    const key = [statement.position.value, statement.left.length, statement.right.length].join();
    alike.set(key, [...(alike.get(key) ?? []), statement]);
  }
  let keptBytes = 0;
  const deferred = [...alike.values()].flatMap((terms): Deferred[] => {
    const [position, last] = reach.get(terms[0])!;
    const writers = [...reach.values()].filter((range) => range[0] <= last && range[1] >= position);
    if (writers.length > terms.length) return [];
    const [height, width] = [terms[0].left.length, terms[0].right.length];
    const [slabBytes, bytesBefore] = [(height + width) * WIDEST, keptBytes];
    const slabs = (terms.length * TEAM_ROWS * sizeOf('real', precision)) / WIDEST;
    keptBytes += slabs * slabBytes;
    return [{ position, height, width, terms, slabBytes, slabs, bytesBefore }];
  });
  const taken = deferred.map(({ terms }) => reach.get(terms[0])!).toSorted((a, b) => a[0] - b[0]);
  const ends: Range[] = [[-1, -1], ...taken, [sums, sums]];
  const gaps = ends.slice(1).map(([first], k): Range => [ends[k][1] + 1, first - 1]);
  return { deferred, keptBytes, own: gaps.filter(([first, last]) => first <= last) };
}
