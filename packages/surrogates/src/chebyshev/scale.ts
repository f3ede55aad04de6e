import { didYouMean, quote } from '@kolmo/kernel/messages';
import { InputError } from '@kolmo/kernel/errors';
import type { Axis } from '../domain.js';

const WARPS = ['linear', 'sqrt', 'log'] as const;

/**
 * The surrogate is a polynomial in the input, its square root, its logarithm, or asinh((x - around) / width),
 * which crowds the nodes within about `width` of a bend.
 */
export type Warp = (typeof WARPS)[number] | { readonly around: number; readonly width: number };

const isWarp = (warp: Warp): boolean =>
  typeof warp === 'string'
    ? WARPS.includes(warp)
    : Number.isFinite(warp?.around) && Number.isFinite(warp.width) && warp.width > 0;

/** Maps one input's range onto [-1, 1]: u = (warp(x) - centre) * gain. */
export class AxisScale {
  readonly centre: number;
  readonly gain: number;

  constructor(
    private readonly axis: Axis,
    readonly warp: Warp,
  ) {
    const { name, min, max } = axis;
    const field = `warps.${name}`;
    if (!isWarp(warp)) {
      const fix = typeof warp === 'string' ? didYouMean(warp, WARPS) : '';
      throw new InputError(
        `${field} must be one of ${WARPS.join(', ')} or { around, width }, got ${quote(warp)}. ${fix}`.trim(),
        {
          field,
        },
      );
    }
    const [low, high] = [this.warped(min), this.warped(max)];
    if (!Number.isFinite(low)) {
      throw new InputError(
        `${field} is ${typeof warp === 'string' ? warp : 'a bend'}, which is undefined at ${min}, the lower end of ${name}.`,
        {
          field,
        },
      );
    }
    this.centre = low / 2 + high / 2;
    this.gain = 2 / (high - low);
    if (!Number.isFinite(this.gain))
      throw new InputError(`The range of ${name} is too narrow to resolve.`, { field });
  }

  toUnit(x: number): number {
    return (this.warped(x) - this.centre) * this.gain;
  }

  toUnits(x: Float64Array): Float64Array {
    const u = new Float64Array(x.length);
    for (let k = 0; k < u.length; k++) u[k] = this.toUnit(x[k]);
    return u;
  }

  fromUnit(u: number): number {
    if (Math.abs(u) === 1) return u < 0 ? this.axis.min : this.axis.max;
    const { warp } = this;
    const warped = this.centre + u / this.gain;
    if (typeof warp === 'object') return warp.around + warp.width * Math.sinh(warped);
    return warp === 'linear' ? warped : warp === 'sqrt' ? warped * warped : Math.exp(warped);
  }

  /** du/dx. */
  slope(x: number): number {
    const { warp } = this;
    if (typeof warp === 'object') return this.gain / Math.hypot(warp.width, x - warp.around);
    return this.gain / (warp === 'linear' ? 1 : warp === 'sqrt' ? 2 * Math.sqrt(x) : x);
  }

  /** d2u/dx2. */
  curvature(x: number): number {
    const { warp } = this;
    if (typeof warp === 'object')
      return (-this.slope(x) * (x - warp.around)) / (warp.width ** 2 + (x - warp.around) ** 2);
    return warp === 'linear' ? 0 : -this.slope(x) / (warp === 'sqrt' ? 2 * x : x);
  }

  private warped(x: number): number {
    const { warp } = this;
    if (typeof warp === 'object') return Math.asinh((x - warp.around) / warp.width);
    return warp === 'linear' ? x : warp === 'sqrt' ? Math.sqrt(x) : Math.log(x);
  }
}
