import { didYouMean, quote } from '@kolmo/kernel/messages';
import { InputError } from '@kolmo/kernel/errors';
import type { Axis } from '../domain.js';

const WARPS = ['linear', 'sqrt', 'log'] as const;

/** The surrogate is a polynomial in the input, its square root or its logarithm. */
export type Warp = (typeof WARPS)[number];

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
    if (!WARPS.includes(warp)) {
      const fix = typeof warp === 'string' ? didYouMean(warp, WARPS) : '';
      throw new InputError(`${field} must be one of ${WARPS.join(', ')}, got ${quote(warp)}. ${fix}`.trim(), {
        field,
      });
    }
    const [low, high] = [this.warped(min), this.warped(max)];
    if (!Number.isFinite(low)) {
      throw new InputError(`${field} is ${warp}, which is undefined at ${min}, the lower end of ${name}.`, {
        field,
      });
    }
    this.centre = low / 2 + high / 2;
    this.gain = 2 / (high - low);
    if (!Number.isFinite(this.gain))
      throw new InputError(`The range of ${name} is too narrow to resolve.`, { field });
  }

  toUnit(x: number): number {
    return (this.warped(x) - this.centre) * this.gain;
  }

  fromUnit(u: number): number {
    if (Math.abs(u) === 1) return u < 0 ? this.axis.min : this.axis.max;
    const warped = this.centre + u / this.gain;
    return this.warp === 'linear' ? warped : this.warp === 'sqrt' ? warped * warped : Math.exp(warped);
  }

  /** du/dx. */
  slope(x: number): number {
    return this.gain / (this.warp === 'linear' ? 1 : this.warp === 'sqrt' ? 2 * Math.sqrt(x) : x);
  }

  /** d2u/dx2. */
  curvature(x: number): number {
    return this.warp === 'linear' ? 0 : -this.slope(x) / (this.warp === 'sqrt' ? 2 * x : x);
  }

  private warped(x: number): number {
    return this.warp === 'linear' ? x : this.warp === 'sqrt' ? Math.sqrt(x) : Math.log(x);
  }
}
