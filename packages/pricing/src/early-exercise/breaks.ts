// Where a formula has a kink or a jump, found from the comparisons in it and in its slope.
import {
  defineKernel,
  derivative,
  discontinuities,
  runSync,
  stack,
  sum,
  toReal,
  type Expr,
} from '@kolmo/kernel';
import type { KernelValues } from '@kolmo/sde/engine';

const HALVINGS = 46;
/** With more breaks than this, the formula is a staircase that no mesh could follow. */
const MOST_BREAKS = 256;

export const SCANNED_CELLS = 512;

type Cell = [low: number, high: number];

/** Gives the breaks in the column `variable`, between rising `points`. `values` hold all other inputs. */
export function breakFinder(
  formula: Expr,
  variable: Expr,
): (points: readonly number[], values: KernelValues) => number[] {
  const switches = discontinuities([formula, derivative(formula, variable)], variable);
  const kernel = defineKernel({
    outputs: { branches: stack([0, ...switches.map((node) => sum(toReal(node)))]) },
  });
  const width = switches.length + 1;

  /** The cells between neighbours in each of `rows` whose ends are on different branches. */
  const changing = (rows: readonly (readonly number[])[], parameters: KernelValues): Cell[] => {
    const points = rows.flat();
    const { branches } = runSync(kernel, {
      rows: points.length,
      columns: { [variable.name!]: points },
      parameters,
    }).outputs;
    const differs = (k: number): boolean =>
      branches
        .subarray(k * width, (k + 1) * width)
        .some((branch, j) => branch !== branches[(k + 1) * width + j]);
    const isLast = (k: number): boolean => (k + 1) % rows[0].length === 0;
    return points.flatMap((point, k): Cell[] => (!isLast(k) && differs(k) ? [[point, points[k + 1]]] : []));
  };

  return (points, values) => {
    let cells = switches.length > 0 ? changing([points], values) : [];
    for (let k = 0; k < HALVINGS && cells.length > 0 && cells.length <= MOST_BREAKS; k++) {
      const halves = cells.map(([low, high]) => [low, (low + high) / 2, high]);
      cells = changing(halves, values);
    }
    return cells.length > MOST_BREAKS ? [] : cells.map(([low]) => low);
  };
}
