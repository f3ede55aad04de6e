// How many equal steps of inventory lead from an empty store to a full one.
import { type Expr, postorder } from '@kolmo/kernel';
import type { KernelValues } from '@kolmo/sde/engine';

const MOST_LEVELS = 256;

const fractionOf = (steps: number): number => steps - Math.floor(steps);

/** Whether every one of these shares of the capacity is a whole number of steps. */
export const isWhole = (shares: readonly number[], levels: number): boolean =>
  shares.every((share) => Math.abs(share * levels - Math.round(share * levels)) <= 1e-9 * share * levels);

/**
 * The fewest on which the inventory always lands. Failing that, values are interpolated, which acts as noise in the
 * inventory, and the count that adds the least is taken.
 */
export function levelsFor(shares: readonly number[]): number {
  const counts = Array.from({ length: MOST_LEVELS }, (_, k) => k + 1);
  const exact = counts.find((levels) => isWhole(shares, levels));
  if (exact) return exact;
  const noise = (levels: number): number =>
    shares.reduce((total, share) => total + fractionOf(share * levels) * fractionOf(-share * levels), 0) /
    levels ** 2;
  return counts.reduce((best, levels) => (noise(levels) < noise(best) ? levels : best));
}

/** The numbers that a formula subtracts from `inventory` or compares it with. Missing one by a step costs a step. */
export function targetsIn(formula: Expr, inventory: Expr, values: KernelValues): number[] {
  const found = postorder([formula])
    .filter(
      ({ op, args }) => ['sub', 'min', 'max', 'lt', 'le', 'eq'].includes(op) && args.includes(inventory),
    )
    .flatMap(({ args }) =>
      args.map(({ op, value, name }) => (op === 'constant' ? value : values[name ?? ''])),
    );
  return [...new Set(found.filter((value) => typeof value === 'number'))];
}
