// A product's payoff formula as the grid needs it: its values at many spots, and where it bends or jumps.
import { column, defineKernel, derivative, discontinuities, InputError, runSync, stack } from '@kolmo/kernel';
import { sum, toReal, type Kernel } from '@kolmo/kernel';
import { structureCache, type Snapshot } from '@kolmo/sde/engine';
import { exerciseOf, type OptionTerms } from '../products/terms.js';
import type { Payoff } from './grid/problem.js';

const SCANNED_CELLS = 512;
const HALVINGS = 46;
/** With more breaks than this, the payoff is a staircase that no smoothing would help. */
const MOST_BREAKS = 256;

interface Kernels {
  readonly amount: Kernel<'amount', never>;
  /** Which way each comparison goes, in the payoff or in its slope. */
  readonly branches: Kernel<'branches', never>;
}

const kernels = /* @__PURE__ */ structureCache<Kernels>();

export function formulaPayoff(terms: OptionTerms): Payoff {
  const exercise = exerciseOf(terms);
  const { amount, branches } = kernels(exercise.key, () => {
    const spot = column('S');
    const paid = exercise.amount({ price: spot, variables: {} } as Snapshot);
    const switches = discontinuities([paid, derivative(paid, spot)], spot).map((node) => sum(toReal(node)));
    return {
      amount: defineKernel({ outputs: { amount: paid } }),
      branches: defineKernel({ outputs: { branches: stack([0, ...switches]) } }),
    };
  });
  const call = (S: ArrayLike<number>): Parameters<typeof runSync>[1] => ({
    rows: S.length,
    columns: { S },
    parameters: exercise.values,
  });

  /** The cells between neighbours in each of `rows` whose ends are on different branches. */
  const changing = (rows: readonly (readonly number[])[]): [low: number, high: number][] => {
    const spots = rows.flat();
    const taken = runSync(branches, call(spots)).outputs.branches;
    const width = taken.length / spots.length;
    const differs = (k: number): boolean =>
      taken.subarray(k * width, (k + 1) * width).some((branch, j) => branch !== taken[(k + 1) * width + j]);
    const isLast = (k: number): boolean => (k + 1) % rows[0].length === 0;
    return spots.flatMap((spot, k) =>
      !isLast(k) && differs(k) ? [[spot, spots[k + 1]] as [number, number]] : [],
    );
  };

  return {
    at(spots) {
      const values = runSync(amount, call(spots)).outputs.amount;
      const bad = values.findIndex((value) => !Number.isFinite(value));
      if (bad < 0) return values;
      const message = `product.payoff must be finite at every spot, got ${values[bad]} at S = ${spots[bad].toPrecision(6)}.`;
      throw new InputError(message, { field: 'product.payoff' });
    },
    breaks(low, high) {
      let cells = changing([
        Array.from({ length: SCANNED_CELLS + 1 }, (_, k) => low * (high / low) ** (k / SCANNED_CELLS)),
      ]);
      for (let k = 0; k < HALVINGS && cells.length > 0 && cells.length <= MOST_BREAKS; k++) {
        cells = changing(cells.map(([from, to]) => [from, (from + to) / 2, to]));
      }
      return cells.length > MOST_BREAKS ? [] : cells.map(([from]) => from);
    },
  };
}
