import { add, div, dot, gather, InputError, matVec, max, mul, parameter } from '@kolmo/kernel';
import { sqrt, square, stack, sub, sum, type Expr, type Value } from '@kolmo/kernel';
import { correlationFactor, type CorrelationFactor } from '@kolmo/math';
import type { Equations } from './models/equations.js';

/** Turns independent normals into correlated ones. */
export interface Mixer {
  /** All that the formulas depend on. */
  readonly key: string;
  readonly values: Readonly<Record<string, ArrayLike<number> | number>>;
  readonly mix: (normals: Expr) => Expr;
  /** The variance of a weighted sum of the results. */
  readonly varianceOf: (weights: Expr) => Expr;
  /** The weight of normal number `own` in result number `own`, if no other result uses that normal. */
  readonly ownLoading?: Value;
}

export interface MixerOptions {
  readonly size: number;
  /** The factor to keep a normal to itself where that is possible. */
  readonly own: number;
  /** Makes `model.correlation` a matrix of zeros whose gradient is the sensitivity to each pair. */
  readonly differentiable: boolean;
  /** What errors call the correlation. Default `model.correlation`. */
  readonly field?: string;
}

const FIELD = 'model.correlation';

const independent: Mixer = {
  key: 'independent',
  values: {},
  mix: (normals) => normals,
  varianceOf: (weights) => dot(weights, weights),
  ownLoading: 1,
};

/** One correlation for all pairs needs no matrix, so a step's cost is linear in the number of factors. */
function commonMixer(name: string, value: number, { size, own, field = FIELD }: MixerOptions): Mixer {
  const lowest = -1 / (size - 1);
  if (value < lowest || value > 1) {
    const message = `${field} must lie in [${Number(lowest.toPrecision(6))}, 1] when ${size} factors share it, got ${value}.`;
    throw new InputError(message, { field });
  }
  const rho = parameter(name);
  const shared = {
    key: name,
    values: { [name]: value },
    varianceOf: (weights: Expr): Expr =>
      add(mul(sub(1, rho), dot(weights, weights)), mul(rho, square(sum(weights)))),
  };
  if (size === 2) {
    const ownLoading = sqrt(sub(1, square(rho)));
    const mix = (normals: Expr): Expr => {
      const other = gather(normals, 1 - own);
      const mixed = add(mul(rho, other), mul(ownLoading, gather(normals, own)));
      return stack(own === 0 ? [mixed, other] : [other, mixed]);
    };
    return { ...shared, mix, ownLoading };
  }
  // The symmetric square root of the matrix is diagonal * I + common * 1 1ᵀ.
  const diagonal = sqrt(sub(1, rho));
  const common = div(sub(sqrt(max(add(1, mul(size - 1, rho)), 0)), diagonal), size);
  return { ...shared, mix: (normals) => add(mul(diagonal, normals), mul(common, sum(normals))) };
}

/** Greeks prepare the same checked matrix many times. */
const factors = new WeakMap<object, CorrelationFactor>();

function invertLower({ size, factor }: CorrelationFactor): Float64Array {
  const inverse = new Float64Array(size * size);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) {
      let rest = i === j ? 1 : 0;
      for (let k = j; k < i; k++) rest -= factor[i * size + k] * inverse[k * size + j];
      inverse[i * size + j] = rest / factor[i * size + i];
    }
  }
  return inverse;
}

function matrixMixer(
  rows: readonly (readonly number[])[],
  { size, differentiable, field = FIELD }: MixerOptions,
): Mixer {
  const factored = factors.get(rows) ?? correlationFactor(rows, field);
  factors.set(rows, factored);
  const lower = factored.triangular;
  const factor = parameter('correlationFactor', size * size);
  const plain: Mixer = {
    key: lower ? 'lower' : 'full',
    values: { correlationFactor: factored.factor },
    mix: (normals) => matVec(factor, normals, { lower }),
    varianceOf: (weights) => sum(square(matVec(factor, weights, { lower, transposed: true }))),
  };
  if (!differentiable || !lower) return plain;
  // W + E C⁻¹ W / 2 has covariance C + E to first order in a symmetric E, and C⁻¹ W = L⁻ᵀ z.
  const change = parameter(field, size * size);
  const inverse = parameter('correlationInverse', size * size);
  return {
    ...plain,
    key: 'differentiable',
    values: {
      ...plain.values,
      [field]: new Float64Array(size * size),
      correlationInverse: invertLower(factored),
    },
    mix(normals) {
      const half = mul(0.5, matVec(inverse, normals, { lower, transposed: true }));
      return add(plain.mix(normals), matVec(change, half), matVec(change, half, { transposed: true }));
    },
  };
}

export function mixerOf(
  { correlation, parameters }: Pick<Equations, 'correlation' | 'parameters'>,
  options: MixerOptions,
): Mixer {
  const { size, field = FIELD } = options;
  if (typeof correlation === 'object' && correlation.length !== size) {
    const message = `${field} has ${correlation.length} rows, but the model has ${size} Brownian motions: one per asset or state with a diffusion.`;
    throw new InputError(message, { field });
  }
  if (correlation === undefined || size < 2) return independent;
  if (typeof correlation === 'object') return matrixMixer(correlation, options);
  return typeof correlation === 'number'
    ? commonMixer(field, correlation, options)
    : commonMixer(`model.${correlation}`, parameters![correlation] as number, options);
}
