import { floatTensor } from '@kolmo/io/model-file';
import { InputError } from '@kolmo/kernel/errors';
import { type FittedModel } from '../model.js';

/** The distinct training points, standardised as (x - centre) * gain, each with its rows' total weight and mean label. */
export interface Sites {
  readonly centres: Float64Array;
  readonly gains: Float64Array;
  /** [sites, inputs]. */
  readonly points: Float64Array;
  readonly means: Float64Array;
  readonly counts: Float64Array;
}

export function sitesOf(model: FittedModel): Sites {
  const inputs = model.domain.length;
  const means = floatTensor(model, 'means', [-1]);
  const counts = floatTensor(model, 'counts', [means.length]);
  if (means.length === 0 || counts.some((count) => count <= 0))
    throw new InputError('it has a point without rows.');
  return {
    centres: floatTensor(model, 'centres', [inputs]),
    gains: floatTensor(model, 'gains', [inputs]),
    points: floatTensor(model, 'points', [means.length, inputs]),
    means,
    counts,
  };
}

/** The one positive number in a model's `scaling`. */
export function widthOf({ scaling }: FittedModel, name: 'neighbours' | 'bandwidth'): number {
  const width = (scaling as Record<string, number> | null | undefined)?.[name];
  if (width !== undefined && (name === 'neighbours' ? Number.isInteger : Number.isFinite)(width) && width > 0)
    return width;
  throw new InputError(`its scaling must give its ${name}.`);
}

export function standardise({ centres, gains }: Sites, x: Float64Array, out: Float64Array): Float64Array {
  for (let i = 0; i < out.length; i++) out[i] = (x[i] - centres[i]) * gains[i];
  return out;
}

export function squaredDistance(points: Float64Array, site: number, z: Float64Array): number {
  let sum = 0;
  for (let i = 0, at = site * z.length; i < z.length; i++, at++)
    sum += (points[at] - z[i]) * (points[at] - z[i]);
  return sum;
}
