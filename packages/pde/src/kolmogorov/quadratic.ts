// On a uniform box, the best quadratic's coefficients are plain means of the labels, so it needs no solve. Each round
// fits what the last one left, which makes that fit a control variate.
import { chooseDevice, defineKernel, mul, outer, run, square, sub, type Kernel } from '@kolmo/kernel';
import { dot } from '@kolmo/math';
import { drawUnit, powerOfTwo, rowsNeeded } from '../sampling.js';
import { refuseNotFinite } from '../task.js';
import { labelAt, type Labeller } from './labels.js';
import { approximator, fitParameters, polynomialAt, type Fit } from './model.js';
import type { Trial } from './trial.js';

const FIRST_ROWS = 4096;
const MOST_ROWS = 2 ** 28;
/** Operations to spend at most. */
const BUDGET = 1e12;
/** Rounds end when their noise is below a share of the tolerance, or of the error that is left. */
const [OF_TOLERANCE, OF_ERROR] = [0.045, 0.1];

/** The coefficients of 1, of u_i, of (u_i² - 1/3) / 2, and of u_i u_j / 2 for i ≠ j. */
type Terms = readonly Float64Array[];
/** The mean square of the function that a unit coefficient in each group adds. */
const MEAN_SQUARES = [1, 1 / 3, 1 / 45, 1 / 18];

function kernelOf(labeller: Labeller, like: Fit, draws: number): Kernel {
  const unit = drawUnit(labeller.equation.box.size);
  const [label, fitted] = [labelAt(labeller, unit, draws), polynomialAt(like, unit)];
  const miss = sub(label.value, fitted.value);
  // Without derivatives, this has the same mean as they would for a quadratic.
  const slopes = labeller.derivatives ? sub(label.slopes, fitted.slopes) : mul(3, miss, unit);
  return defineKernel({ sums: { miss, squares: square(miss), slopes, products: outer(slopes, unit) } });
}

function termsOf({ miss, slopes, products }: Record<string, Float64Array>, derivatives: boolean): Terms {
  const size = slopes.length;
  const diagonal = slopes.map((_, i) => {
    const product = products[i * (size + 1)];
    return derivatives ? 3 * product : 7.5 * (product - miss[0]);
  });
  const pairs = products.map((product, at) => {
    const [i, j] = [Math.floor(at / size), at % size];
    return i === j ? 0 : 1.5 * (product + products[j * size + i]);
  });
  return [miss, slopes, diagonal, pairs];
}

function fitOf({ level, spread }: Labeller, [[mean], linear, diagonal, pairs]: Terms): Fit {
  const hessian = pairs.slice();
  for (const [i, value] of diagonal.entries()) hessian[i * (linear.length + 1)] = value;
  const constant = mean - diagonal.reduce((a, b) => a + b) / 6;
  return { level, spread, constant, quadratic: { linear, hessian } };
}

/** The mean of two independent estimates, each group shrunk as far as they disagree, and the variance that is left. */
function combined([first, second]: readonly Terms[], rows: number): { terms: Terms; variance: number } {
  let variance = 0;
  const terms = first.map((group, g) => {
    const middle = group.map((value, i) => (value + second[g][i]) / (2 * rows));
    if (g === 0) return middle;
    const [signal, total] = [dot(group, second[g]) / rows ** 2, dot(middle, middle)];
    variance += MEAN_SQUARES[g] * Math.max(total - signal, 0);
    return middle.map((value) => (signal > 0 ? (value * signal) / total : 0));
  });
  return { terms, variance };
}

/** Whether a fit bends along x's own axes, as a function of a norm does, more than across them, as one of a sum does. */
export function bendsAlongAxes({ quadratic }: Fit, dimension: number): boolean {
  const { hessian, linear } = quadratic!;
  let [along, across] = [0, 0];
  for (let i = 0; i < dimension; i++) {
    for (let j = 0; j < i; j++) across += hessian[i * linear.length + j] ** 2;
    along += hessian[i * (linear.length + 1)] ** 2;
  }
  // The mean squares are equal for a sum. Noise alone makes the first twice the second, and then nothing is ruled out.
  return along * (dimension - 1) >= 1.5 * 2 * across;
}

export async function fitQuadratic(labeller: Labeller, trial: Trial): Promise<Fit> {
  const { size } = labeller.equation.box;
  const zero = (): Terms => [1, size, size, size ** 2].map((length) => new Float64Array(length));
  let terms = zero();
  const halves = [zero(), zero()];
  const draws = powerOfTwo(size ** 2 / labeller.work, 1, 8);
  const kernel = kernelOf(labeller, fitOf(labeller, terms), draws);
  const approximate = approximator(size, fitOf(labeller, terms));
  const rowWork = 2 * draws * labeller.work + size ** 2;
  const most = powerOfTwo(BUDGET / rowWork / 2, FIRST_ROWS, MOST_ROWS);
  let [squares, needed] = [0, FIRST_ROWS];

  for (let [done, rows] = [0, FIRST_ROWS]; ; [done, rows] = [rows, 2 * rows]) {
    const parameters = { ...labeller.parameters, ...fitParameters(fitOf(labeller, terms)) };
    const options = {
      ...labeller.options,
      device: chooseDevice(labeller.options, 2 * needed * rowWork, kernel),
    };
    const fresh = rows - done;
    for (const [side, half] of halves.entries()) {
      const { sums } = await run(
        kernel,
        { firstRow: 2 * done + side * fresh, rows: fresh, parameters },
        options,
      );
      if (!sums.products.every(Number.isFinite)) refuseNotFinite('payoffs or derivatives');
      squares += sums.squares[0];
      for (const [g, group] of termsOf(sums, labeller.derivatives).entries())
        for (const [i, value] of group.entries()) half[g][i] += value + fresh * terms[g][i];
    }
    const found = combined(halves, rows);
    terms = found.terms;
    const fit = fitOf(labeller, terms);
    trial.advance(2 * fresh * draws * labeller.paths, rows / most);
    const { netL2 } = trial.record('quadratic', approximate(fit));
    const noise = (labeller.spread * Math.sqrt(found.variance + squares / (2 * rows) ** 2)) / trial.size;
    const excess = noise / Math.max(OF_TOLERANCE * trial.tolerance, OF_ERROR * netL2);
    if (rows >= most || excess <= 1) return fit;
    needed = rowsNeeded(needed, rows, excess, most);
  }
}
