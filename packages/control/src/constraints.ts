// The nearest control within bounds and with a given sum is clamp(wanted - shift), for one shift.
import { abs, add, div, eq, gt, largest, loop, max, min, mul, select, stopGradient } from '@kolmo/kernel';
import { sub, sum, toReal, type Expr } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import type { Control } from './process.js';

export type Limits = Partial<Record<'min' | 'max' | 'sum' | 'maxSum', Expr>>;

const HALVINGS = 40;

function clamped(value: Expr, limits: Limits): Expr {
  const raised = limits.min ? max(value, limits.min) : value;
  return limits.max ? min(raised, limits.max) : raised;
}

function shiftFor(wanted: Expr, limits: Limits, total: Expr): Expr {
  const excess = (shift: Expr): Expr => sub(sum(clamped(sub(wanted, shift), limits)), total);
  const sizes = [wanted, limits.min, limits.max].flatMap((part) => (part ? [sum(abs(part))] : []));
  const reach = add(largest(abs(wanted)), abs(total), ...sizes);
  const found = loop({
    count: HALVINGS,
    state: { shift: 0, width: mul(0.5, reach) },
    step: ({ shift, width }) => ({
      shift: select(gt(excess(shift), 0), add(shift, width), sub(shift, width)),
      width: mul(0.5, width),
    }),
  });
  // The excess is linear near the root, so one Newton step gives both the last digits and the derivative.
  const shift = stopGradient(found.shift);
  const moved = sub(wanted, shift);
  const free = sum(toReal(eq(clamped(moved, limits), moved)));
  return add(shift, div(excess(shift), max(free, 1)));
}

function nearest(wanted: Expr, limits: Limits): Expr {
  const total = limits.sum ?? limits.maxSum;
  if (!total) return clamped(wanted, limits);
  const shift = shiftFor(wanted, limits, total);
  return clamped(sub(wanted, limits.sum ? shift : max(shift, 0)), limits);
}

/** NaN where limits that are formulas contradict each other. `reach` is the control's size, against which rounding is judged. */
export function project(wanted: Expr, limits: Limits, reach: number): Expr {
  const found = nearest(wanted, limits);
  const breaches = [
    limits.min && limits.max && largest(sub(limits.min, limits.max)),
    limits.sum && abs(sub(sum(found), limits.sum)),
    limits.maxSum && sub(sum(found), limits.maxSum),
  ].filter((breach) => breach !== undefined);
  return breaches.reduce((value, breach) => select(gt(breach, 1e-3 * reach), NaN, value), found);
}

/** Checks a control, and gives the interval in which solvers look for it. */
export function rangeOf(control: Control, field: string): readonly [number, number] {
  const { size, range, min: low, max: high } = control;
  const totals = (['sum', 'maxSum'] as const).filter((key) => control[key] !== undefined);
  if (totals.length > 1) refuse(field, 'has both sum and maxSum. Keep one');
  if (totals.length > 0 && size === undefined)
    refuse(`${field}.${totals[0]}`, 'needs a size: it limits a list');
  const bounds = typeof low === 'number' && typeof high === 'number' ? ([low, high] as const) : undefined;
  if (bounds && bounds[0] >= bounds[1]) refuse(`${field}.min`, `must be below max, got ${low} and ${high}`);
  if (range && range[0] >= range[1]) refuse(`${field}.range`, `must rise, got [${range.join(', ')}]`);
  const total = control.sum ?? control.maxSum;
  if (typeof total === 'number') {
    const tooSmall = typeof low === 'number' && total < size! * low - 1e-12;
    const tooLarge = typeof high === 'number' && control.sum !== undefined && total > size! * high + 1e-12;
    if (tooSmall || tooLarge)
      refuse(`${field}.${totals[0]}`, `is ${total}, which ${size} values within the bounds cannot meet`);
  }
  return (
    range ??
    bounds ??
    refuse(field, 'needs a range of likely values, such as "range": [-1, 1], or numbers as min and max')
  );
}
