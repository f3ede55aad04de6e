import { floatTensor } from '@kolmo/io/model-file';
import { InputError } from '@kolmo/kernel/errors';
import { type FittedModel } from '../model.js';
import { UNITS, type NetworkActivation } from './units.js';

/** The network sees (x - centres) * scales, and the surrogate is level + spread * its output. */
export interface Scaling {
  readonly centres: Float64Array;
  readonly scales: Float64Array;
  readonly level: number;
  readonly spread: number;
}

export interface SavedNetwork extends Scaling {
  readonly hidden: readonly number[];
  readonly activation: NetworkActivation;
  /** The weights of each member of the ensemble, whose outputs are averaged. */
  readonly members: readonly Float64Array[];
}

export interface DenseLayer {
  readonly inputs: number;
  readonly outputs: number;
  /** Outputs by inputs, row by row. */
  readonly matrix: Float64Array;
  readonly bias: Float64Array;
}

export function weightCount(inputs: number, hidden: readonly number[]): number {
  return [...hidden, 1].reduce((total, units, k) => total + units * ((hidden[k - 1] ?? inputs) + 1), 0);
}

/** One member's layers as views. Its weights hold each matrix and then its bias, as `mlp` of @kolmo/nn lays them out. */
export function layersOf(weights: Float64Array, first: number, hidden: readonly number[]): DenseLayer[] {
  let end = 0;
  const take = (count: number): Float64Array => weights.subarray(end, (end += count));
  return [...hidden, 1].map((outputs, k) => {
    const inputs = hidden[k - 1] ?? first;
    return { inputs, outputs, matrix: take(inputs * outputs), bias: take(outputs) };
  });
}

export function networkOf(model: FittedModel): SavedNetwork {
  const { hidden, activation, level, spread } = (model.scaling ?? {}) as SavedNetwork;
  const hasWidths = Array.isArray(hidden) && hidden.every((units) => Number.isInteger(units) && units > 0);
  if (!hasWidths || !Object.hasOwn(UNITS, activation) || !Number.isFinite(level + spread))
    throw new InputError('its scaling must give hidden, activation, level and spread.');
  const inputs = model.domain.length;
  const size = weightCount(inputs, hidden);
  const weights = floatTensor(model, 'weights', [-1, size]);
  if (weights.length === 0) throw new InputError('it has no network.');
  const members = Array.from({ length: weights.length / size }, (_, k) =>
    weights.subarray(k * size, (k + 1) * size),
  );
  const [centres, scales] = ['centres', 'scales'].map((name) => floatTensor(model, name, [inputs]));
  return { hidden, activation, level, spread, centres, scales, members };
}
