// A posterior as the contents of a model file, and back.
import { floatTensor } from '@kolmo/io/model-file';
import type { Tensor } from '@kolmo/io/model-file';
import type { Matrix } from '@kolmo/math';
import type { Axis } from '../domain.js';
import type { Trained } from '../learner.js';
import { type FittedModel } from '../model.js';
import type { Exact, Observations } from './exact.js';
import { priorVariance } from './families.js';
import { zeros } from './matrices.js';
import type { Settings } from './process.js';
import type { Sparse } from './sparse.js';
import { triangle } from './variance.js';

export type Posterior = Pick<Trained, 'tensors'> & {
  readonly jitter: number;
  readonly logLikelihood?: number;
};

const flat = (data: Float64Array): Tensor => ({ data, shape: [data.length] });
const whole = ({ values, rows, columns }: Matrix): Tensor => ({ data: values, shape: [rows, columns] });

function packed({ values, rows }: Matrix): Tensor {
  const data = new Float64Array(triangle(rows));
  for (let i = 0; i < rows; i++) data.set(values.subarray(i * rows, i * rows + i + 1), triangle(i));
  return flat(data);
}

export function unpacked(model: FittedModel, name: string, size: number): Matrix {
  const [data, matrix] = [floatTensor(model, name, [triangle(size)]), zeros(size, size)];
  for (let i = 0; i < size; i++) matrix.values.set(data.subarray(triangle(i), triangle(i + 1)), i * size);
  return matrix;
}

export const exactPosterior = (data: Observations, exact: Exact): Posterior => ({
  jitter: exact.jitter,
  logLikelihood: exact.logLikelihood,
  tensors: {
    centres: whole(data.points),
    weights: flat(exact.weights),
    factor: packed(exact.factor),
    precision: packed(exact.basisFactor),
    basis: flat(exact.basis.values),
    targets: flat(data.targets),
    noise: flat(data.noise),
  },
});

export const sparsePosterior = (sparse: Sparse, weights: Float64Array): Posterior => ({
  jitter: sparse.jitter,
  tensors: {
    centres: whole(sparse.centres),
    weights: flat(weights),
    factor: packed(sparse.factor),
    precision: packed(sparse.precision),
    moment: flat(sparse.moment),
  },
});

/** The model's own part, with what was chosen told in the user's units. */
export function trainedOf(
  axes: readonly Axis[],
  settings: Omit<Settings, 'jitter'>,
  { tensors, jitter, logLikelihood }: Posterior,
  { evaluations, ...diagnostics }: { converged: boolean; samples: number; evaluations?: number },
): Trained {
  const { terms, scale, noise, isSparse } = settings;
  const least = jitter * priorVariance(terms);
  const quietest = isSparse ? 0 : (tensors.noise.data as Float64Array).reduce((a, b) => Math.min(a, b));
  const lengthScales = (rates: readonly number[]): object =>
    Object.fromEntries(
      axes.flatMap(({ name, min, max }, i) => (rates[i] ? [[name, (max - min) / Math.sqrt(rates[i])]] : [])),
    );
  const chosen = {
    covariance: terms.map(({ variance, factors }) => ({
      variance: variance * scale ** 2,
      factors: factors.map(({ family, rates }) => ({ type: family, lengthScales: lengthScales(rates) })),
    })),
    noise: Math.sqrt(noise) * scale,
    jitter: Math.sqrt(Math.max(least - quietest, 0)) * scale,
    centres: tensors.centres.shape[0],
    logLikelihood,
    evaluations,
  };
  return { tensors, scaling: { ...settings, jitter }, diagnostics: { ...diagnostics, chosen } };
}
