// A product's payoff formula as the grid needs it.
import { column, defineKernel, InputError, runSync, type Kernel } from '@kolmo/kernel';
import { structureCache, type Snapshot } from '@kolmo/sde/engine';
import { exerciseOf, type OptionTerms } from '../products/terms.js';
import { breakFinder, SCANNED_CELLS } from './breaks.js';
import type { Payoff } from './grid/problem.js';

interface Compiled {
  readonly kernel: Kernel<'amount', never>;
  readonly findBreaks: ReturnType<typeof breakFinder>;
}

const compiled = /* @__PURE__ */ structureCache<Compiled>();

export function formulaPayoff(terms: OptionTerms): Payoff {
  const exercise = exerciseOf(terms);
  const { kernel, findBreaks } = compiled(exercise.key, () => {
    const spot = column('S');
    const amount = exercise.amount({ price: spot, variables: {} } as Snapshot);
    return { kernel: defineKernel({ outputs: { amount } }), findBreaks: breakFinder(amount, spot) };
  });
  return {
    at(spots) {
      const call = { rows: spots.length, columns: { S: spots }, parameters: exercise.values };
      const values = runSync(kernel, call).outputs.amount;
      const bad = values.findIndex((value) => !Number.isFinite(value));
      if (bad < 0) return values;
      const message = `product.payoff must be finite at every spot, got ${values[bad]} at S = ${spots[bad].toPrecision(6)}.`;
      throw new InputError(message, { field: 'product.payoff' });
    },
    breaks(low, high) {
      const spots = Array.from(
        { length: SCANNED_CELLS + 1 },
        (_, k) => low * (high / low) ** (k / SCANNED_CELLS),
      );
      return findBreaks(spots, exercise.values);
    },
  };
}
