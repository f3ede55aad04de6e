// Stand-ins as data for one kernel: Horner's rule, nested by axis, over tables of any length.
import { add, and, type Expr, gather, ge, le, lookup, loop, mul, sub, toInt } from '@kolmo/kernel';
import type { Piece } from './learn.js';
import { lejaNodes } from './nodes.js';
import type { Term } from './sparse-fit.js';

/** A piece on some of the risk factors. */
export interface PlacedPiece extends Piece {
  readonly factors: readonly number[];
}

/** Pieces on the same box have the same basis, so their sum is one piece. It comes with how many went into it. */
export function merged(pieces: readonly PlacedPiece[]): (PlacedPiece & { count: number })[] {
  const groups = new Map<string, PlacedPiece[]>();
  for (const piece of pieces) {
    const key = JSON.stringify([piece.factors, piece.box]);
    if (!groups.get(key)?.push(piece)) groups.set(key, [piece]);
  }
  return [...groups.values()].map((group) => {
    const sums = new Map<string, Term>();
    for (const { degrees, coefficient } of group.flatMap(({ terms }) => terms)) {
      const key = degrees.join();
      sums.set(key, { degrees, coefficient: coefficient + (sums.get(key)?.coefficient ?? 0) });
    }
    return { ...group[0], terms: [...sums.values()], count: group.length };
  });
}

/** The parameters of `pieceFormula`. All pieces have `axes` axes. */
export function pieceTables(pieces: readonly PlacedPiece[], axes: number): Record<string, Float64Array> {
  const tables: Record<string, number[]> = {};
  const append = (name: string, ...values: number[]): number => (tables[name] ??= []).push(...values);
  for (const { factors, box } of pieces)
    box.forEach(({ low, high }, axis) => append('boxes', factors[axis], low, high, 4 / (high - low)));

  // Each polynomial in the last axis has polynomials in the others as its coefficients, the highest degree first.
  let level = pieces.map(({ terms }) => terms);
  for (let axis = axes - 1; axis >= 0; axis--) {
    const next: Term[][] = [];
    for (const terms of level) {
      const byDegree: Term[][] = [];
      for (const term of terms) (byDegree[term.degrees[axis]] ??= []).push(term);
      append(`starts ${axis}`, next.length);
      append(`counts ${axis}`, byDegree.length);
      next.push(...byDegree.reverse());
    }
    level = next;
  }
  tables.coefficients = level.map(([term]) => term.coefficient);
  const named = Object.entries(tables).map(([name, values]) => [
    `${axes} ${name}`,
    Float64Array.from(values),
  ]);
  return { ...Object.fromEntries(named), nodes: lejaNodes() };
}

export function pieceFormula(piece: Expr, axes: number, shocks: Expr): { value: Expr; isInside: Expr } {
  const read = (name: string, at: Expr): Expr => lookup(`${axes} ${name}`, at);
  const places = Array.from({ length: axes }, (_, axis) => {
    const [factor, low, high, scale] = [0, 1, 2, 3].map((k) =>
      read('boxes', add(mul(piece, 4 * axes), 4 * axis + k)),
    );
    const x = gather(shocks, factor);
    return { u: sub(mul(sub(x, low), scale), 2), isInside: and(ge(x, low), le(x, high)) };
  });
  const horner = (axis: number, at: Expr): Expr => {
    if (axis < 0) return read('coefficients', at);
    const [start, count] = [toInt(read(`starts ${axis}`, at)), toInt(read(`counts ${axis}`, at))];
    return loop({
      count,
      state: 0,
      step: (sum, k) =>
        add(
          mul(sum, sub(places[axis].u, lookup('nodes', sub(sub(count, 1), k)))),
          horner(axis - 1, add(start, k)),
        ),
    });
  };
  const isInside = places.map((place) => place.isInside).reduce((a, b) => and(a, b));
  return { value: horner(axes - 1, piece), isInside };
}
