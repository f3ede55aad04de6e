// Monte Carlo values at the checked points. They share their paths with the middle of the box, whose value comes
// from many more, so its payoff is a control variate that removes most of their noise.
import { chooseDevice, defineKernel, loop, mul, parameter, randomStream, run, scatter } from '@kolmo/kernel';
import { slice, square, unset, type Call, type Expr, type Kernel, type Runtime } from '@kolmo/kernel';
import { accuracyOf, type Reference } from '../accuracy.js';
import { powerOfTwo, rowsNeeded, STREAMS } from '../sampling.js';
import type { Examination } from '../examination.js';
import { refuseNotFinite } from '../task.js';
import { standardised, type Labeller } from './labels.js';

const FIRST_ROWS = 1024;
/** The control's mean gets this many times the draws of a point. */
const CONTROL_FACTOR = 32;
const MOST_ROWS = 2 ** 24;

function kernelsOf({ equation, scheme }: Labeller, count: number): Record<'shared' | 'control', Kernel> {
  const { size } = equation.box;
  // Finer steps than training takes, so that the check sees the error of those.
  const finer = equation.isExact ? scheme : { ...scheme, timeSteps: 2 * scheme.timeSteps, extrapolate: true };
  const units = parameter('check.units', count * size);
  const labelOf = (point: Expr | number, stream: number): Expr => {
    const unit = slice(units, mul(point, size), size);
    return standardised(equation.draw(unit, randomStream({ stream }), { ...finer, antithetic: true }).payoff);
  };
  const labels = loop({
    count,
    state: unset(count),
    step: (all, k) => scatter(all, k, labelOf(k, STREAMS.check)),
  });
  const alone = labelOf(0, STREAMS.control);
  const products = mul(labels, labelOf(0, STREAMS.check));
  return {
    shared: defineKernel({ sums: { labels, squares: square(labels), products } }),
    control: defineKernel({ sums: { alone } }),
  };
}

/** Draws more until the relative noise is below `noise`, or about `budget` operations are spent. */
export async function simulateCheck(
  labeller: Labeller,
  { units, count }: Examination,
  { noise, budget }: { readonly noise: number; readonly budget: number },
): Promise<Reference & { paths: number; runtime: Runtime }> {
  const { level, spread, equation } = labeller;
  const kernels = kernelsOf(labeller, count);
  const parameters = { ...labeller.parameters, 'check.units': units };
  const rowWork = labeller.work * (equation.isExact ? 1 : 2) * (count + CONTROL_FACTOR);
  const most = powerOfTwo(budget / rowWork, FIRST_ROWS, MOST_ROWS);
  let needed = FIRST_ROWS;
  const totals: Record<string, Float64Array> = {};

  for (let [done, rows] = [0, FIRST_ROWS]; ; [done, rows] = [rows, 2 * rows]) {
    const options = {
      ...labeller.options,
      device: chooseDevice(labeller.options, needed * rowWork, kernels.shared),
    };
    const call = (factor: number): Call => ({
      firstRow: factor * done,
      rows: factor * (rows - done),
      parameters,
    });
    const { sums, runtime } = await run(kernels.shared, call(1), options);
    const control = await run(kernels.control, call(CONTROL_FACTOR), options);
    for (const [name, sum] of Object.entries({ ...sums, ...control.sums }))
      totals[name] = sum.map((value, k) => value + (totals[name]?.[k] ?? 0));

    const means = totals.labels.map((sum) => sum / rows);
    const variances = totals.squares.map((sum, k) => Math.max(sum / rows - means[k] ** 2, 0));
    const slopes = totals.products.map((sum, k) =>
      variances[0] > 1e-6 * variances[k] ? (sum / rows - means[k] * means[0]) / variances[0] : 0,
    );
    const miss = means[0] - totals.alone[0] / (CONTROL_FACTOR * rows);
    const values = means.map((value, k) => level + spread * (value - slopes[k] * miss));
    const standardErrors = variances.map((variance, k) => {
      const removed = slopes[k] ** 2 * variances[0] * (1 - 1 / CONTROL_FACTOR);
      return spread * Math.sqrt(Math.max(variance - removed, 0) / rows);
    });
    if (!values.every(Number.isFinite)) refuseNotFinite('payoffs');
    const reference = { values, standardErrors };
    const excess = accuracyOf(values, reference).noise / noise;
    if (rows >= most || excess <= 1) return { ...reference, paths: 2 * rows, runtime };
    needed = rowsNeeded(needed, rows, excess, most);
  }
}
