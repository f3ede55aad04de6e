// A Brownian bridge that can be read in time order. A few knots are placed first: the end, then the middles of
// the longest gaps. Each draw then moves towards the next knot, so memory does not grow with the steps.
import { add, broadcast, gather, intParameter, iota, lookup, loop, mul, scatter, sub } from '@kolmo/kernel';
import { toInt, unset, type Expr, type Value } from '@kolmo/kernel';
import type { KernelValues } from '../process.js';

export interface BridgeShape {
  /** Prefixes the names of its tables. */
  readonly name: string;
  /** How many Brownian motions share the knots. */
  readonly width: number;
  readonly mostKnots: number;
}

export interface BridgeFormulas {
  readonly start: Expr;
  /** Draw number `index`, given where the motions stand and `fresh` normals for what the knots leave open. */
  draw(position: Expr, index: Expr, fresh: Value): { normals: Expr; position: Expr };
}

/** `normalsAt` gives the normals for the knots, numbered knot by knot. A width of 1 gives scalars. */
export function bridge(shape: BridgeShape, normalsAt: (numbers: Expr) => Expr): BridgeFormulas {
  const { name, width, mostKnots } = shape;
  const table = (part: string, index: Expr): Expr => lookup(`${name}.${part}`, index);
  const at = (slot: Value): Expr => (width > 1 ? add(mul(toInt(slot), width), iota(width)) : toInt(slot));
  // Slot 0 is today, and slot k + 1 is knot k.
  const knots = loop({
    count: intParameter(`${name}.knots`, { max: mostKnots }),
    state: scatter(unset((mostKnots + 1) * width), at(0), 0),
    step(placed, k) {
      const [left, right] = ['left', 'right'].map((side) => gather(placed, at(table(side, k))));
      const between = add(left, mul(table('along', k), sub(right, left)));
      return scatter(placed, at(add(k, 1)), add(between, mul(table('deviation', k), normalsAt(at(k)))));
    },
  });
  return {
    start: broadcast(0, at(0).length),
    draw(position, index, fresh) {
      const pulled = mul(table('pull', index), sub(gather(knots, at(table('target', index))), position));
      const normals = fresh === 0 ? pulled : add(pulled, mul(table('freedom', index), fresh));
      return { normals, position: add(position, mul(table('root', index), normals)) };
    },
  };
}

/** The tables of a bridge over draws that cover these shares of the time. */
export function bridgeValues({ name, mostKnots }: BridgeShape, shares: readonly number[]): KernelValues {
  const times = [0];
  for (const share of shares) times.push(times[times.length - 1] + share);
  const last = shares.length;
  const slots = new Map([0, last].map((boundary, slot) => [boundary, slot]));
  const knots = [{ left: 0, right: 0, along: 0, deviation: Math.sqrt(times[last]) }];
  const gaps = [[0, last]];
  const lengthOf = ([from, to]: number[]): number => (to - from > 1 ? times[to] - times[from] : 0);
  while (knots.length < Math.min(mostKnots, last)) {
    const [from, to] = gaps.sort((a, b) => lengthOf(b) - lengthOf(a)).shift()!;
    let middle = from + 1;
    while (middle + 1 < to && times[middle] + times[middle + 1] < times[from] + times[to]) middle++;
    const along = (times[middle] - times[from]) / (times[to] - times[from]);
    const deviation = Math.sqrt(along * (times[to] - times[middle]));
    knots.push({ left: slots.get(from)!, right: slots.get(to)!, along, deviation });
    slots.set(middle, knots.length);
    gaps.push([from, middle], [middle, to]);
  }

  let target = 0;
  const draws = shares.map((share, k) => {
    while (target <= k || !slots.has(target)) target++;
    const left = times[target] - times[k];
    const [root, freedom] = [share, (times[target] - times[k + 1]) / left].map(Math.sqrt);
    return { target: slots.get(target)!, pull: root / left, freedom, root };
  });
  const tables = (rows: Record<string, number>[]): [string, number[]][] =>
    Object.keys(rows[0]).map((part) => [`${name}.${part}`, rows.map((row) => row[part])]);
  return Object.fromEntries([[`${name}.knots`, knots.length], ...tables(knots), ...tables(draws)]);
}
