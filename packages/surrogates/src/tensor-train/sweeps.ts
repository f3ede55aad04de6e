// Alternating least squares: with the other cores held, the fit is linear in one core.
import { dot } from '@kolmo/math';
import { passAllLeft, passRight } from './cores.js';
import type { Core } from './train.js';
import { backward, forward, type BasisRows } from './values.js';

/** Rows to fit, with the inputs in the train's order. */
export interface Rows {
  /** Each input's orthonormal polynomials. */
  readonly bases: readonly BasisRows[];
  /** One over each label's noise, with a mean square of 1. */
  readonly weights: Float64Array;
  /** Times their weights. */
  readonly labels: Float64Array;
}

/** The cores are orthonormal, and so nearly are their features, which leaves conjugate gradients little to do. */
const GRADIENT_STEPS = 3;
/** A coefficient's prior variance is at least this share of the noise in it, so that it can grow from nothing. */
const LEAST_PRIOR = 0.01;

/** Label minus fit, weighted. */
export function residuals(cores: readonly Core[], { bases, weights, labels }: Rows): Float64Array {
  const fitted = cores.reduce((product, core, place) => forward(product, bases[place], core), weights);
  return labels.map((label, row) => label - fitted[row]);
}

/** The sum of a core's squares by row, by degree and by column. */
export function energiesOf({ left, count, right, data }: Core): Float64Array[] {
  const [byRow, byDegree, byColumn] = [left, count, right].map((length) => new Float64Array(length));
  data.forEach((value, at) => {
    byRow[Math.floor(at / (count * right))] += value * value;
    byDegree[Math.floor(at / right) % count] += value * value;
    byColumn[at % right] += value * value;
  });
  return [byRow, byDegree, byColumn];
}

/**
 * Ridge penalties from a prior in which a coefficient is as large as its row, degree and column suggest. They make
 * ranks and degrees that the labels do not support harmless.
 */
function penalties(core: Core, noiseVariance: number, rows: number): Float64Array {
  const { count, right } = core;
  const [byRow, byDegree, byColumn] = energiesOf(core);
  const total = byRow.reduce((a, b) => a + b) || 1;
  return core.data.map((value, at) => {
    const prior =
      (byRow[Math.floor(at / (count * right))] / total) *
      (byDegree[Math.floor(at / right) % count] / total) *
      byColumn[at % right];
    return noiseVariance / (Math.max(prior, value * value, (LEAST_PRIOR * noiseVariance) / rows) || 1);
  });
}

/** F'(F x - labels), where a row of F is the outer product of that row's `earlier`, basis and `later`. */
function normalProduct(
  { left, count, right }: Core,
  earlier: Float64Array,
  { values, stride }: BasisRows,
  later: Float64Array,
  x: Float64Array,
  labels?: Float64Array,
): Float64Array {
  const width = count * right;
  const out = new Float64Array(x.length);
  const features = new Float64Array(width);
  for (let row = 0, rows = earlier.length / left; row < rows; row++) {
    for (let k = 0, at = 0; k < count; k++)
      for (let b = 0; b < right; b++) features[at++] = values[row * stride + k] * later[row * right + b];
    let error = labels ? -labels[row] : 0;
    for (let a = 0; a < left; a++) {
      let sum = 0;
      for (let j = 0, at = a * width; j < width; j++) sum += x[at++] * features[j];
      error += sum * earlier[row * left + a];
    }
    for (let a = 0; a < left; a++) {
      const scale = error * earlier[row * left + a];
      for (let j = 0, at = a * width; j < width; j++) out[at++] += scale * features[j];
    }
  }
  return out;
}

function improved(
  core: Core,
  earlier: Float64Array,
  basis: BasisRows,
  later: Float64Array,
  labels: Float64Array,
  noiseVariance: number,
): Core {
  const ridge = penalties(core, noiseVariance, labels.length);
  const x = core.data.slice();
  const apply = (v: Float64Array, target?: Float64Array): Float64Array =>
    normalProduct(core, earlier, basis, later, v, target).map((value, at) => value + ridge[at] * v[at]);
  const gradient = apply(x, labels);
  let direction = new Float64Array(x.length);
  for (let step = 0, before = 1; step < GRADIENT_STEPS; step++) {
    const scaled = gradient.map((value, at) => value / (labels.length + ridge[at]));
    const size = dot(gradient, scaled);
    direction = direction.map((value, at) => (size / before) * value - scaled[at]);
    const change = apply(direction);
    const length = size / dot(direction, change);
    if (!(length > 0 && length < Infinity)) break;
    for (let at = 0; at < x.length; at++) {
      x[at] += length * direction[at];
      gradient[at] += length * change[at];
    }
    before = size;
  }
  return { ...core, data: x };
}

/** Improves each core in turn, in place. `revise` may then change that core's degree. */
export async function sweep(
  cores: Core[],
  { bases, weights, labels }: Rows,
  noiseVariance: number,
  pause: () => Promise<void>,
  revise: (core: Core, place: number) => Core = (core) => core,
): Promise<void> {
  passAllLeft(cores);
  const later: Float64Array[] = [labels.map(() => 1)];
  for (let place = cores.length - 1; place > 0; place--)
    later.unshift(backward(cores[place], bases[place], later[0]));
  let earlier = weights;
  for (const place of cores.keys()) {
    cores[place] = revise(
      improved(cores[place], earlier, bases[place], later[place], labels, noiseVariance),
      place,
    );
    await pause();
    if (place === cores.length - 1) return;
    passRight(cores, place);
    earlier = forward(earlier, bases[place], cores[place]);
  }
}
