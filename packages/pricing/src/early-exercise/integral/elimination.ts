// Small linear systems as formulas, in code that does not grow with their size.
import { add, div, eq, gather, iota, loop, mul, scatter, select, slice, sub, type Expr } from '@kolmo/kernel';

/**
 * Gauss-Jordan elimination without pivoting, which suits a matrix that is nearly triangular. `system` holds
 * `size` rows that each end in their right sides. Gives the solution for each side.
 */
export function solveRows(system: Expr, size: number): Expr[] {
  const width = system.length / size;
  const solved = loop({
    count: size,
    state: system,
    step: (before, k) => {
      const pivot = mul(slice(before, mul(k, width), width), div(1, gather(before, mul(k, width + 1))));
      return loop({
        count: size,
        state: before,
        step: (rows, i) => {
          const start = mul(i, width);
          const reduced = sub(slice(rows, start, width), mul(gather(rows, add(start, k)), pivot));
          return scatter(rows, add(start, iota(width)), select(eq(i, k), pivot, reduced));
        },
      });
    },
  });
  return Array.from({ length: width - size }, (_, side) =>
    gather(solved, add(mul(iota(size), width), size + side)),
  );
}
