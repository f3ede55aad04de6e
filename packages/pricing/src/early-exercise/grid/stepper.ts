// One step back in time of V_t + σ² S² V_SS / 2 + μ S V_S = r V, with V kept above what exercise pays.
//
// TR-BDF2 (a trapezoid stage, then a backward difference) is of second order and damps kinks by itself.
// Differences are in S, not its log, so they are exact wherever the value is linear.

const GAMMA = 2 - Math.SQRT2;
const STAGE_WEIGHT = 1 / (GAMMA * (2 - GAMMA));
/** Differences below this share of a value are rounding. */
export const ROUNDING = 1e-13;

export interface Step {
  readonly length: number;
  readonly rate: number;
  /** The rate at which the last node is discounted. Like the first, it has no neighbours. */
  readonly topRate: number;
  /** What exercise pays this share of the way back through the step, if it is allowed. */
  readonly floor?: ((share: number) => Float64Array) | undefined;
  /** The exercise region is known to be one interval at the end of the mesh that the stepper was given. */
  readonly isOneSided: boolean;
}

export class Stepper {
  /** How many times it has factored the system, which measures its work. */
  passes = 0;
  readonly #spots: Float64Array;
  /** The way from the exercise end of the mesh to the other. */
  readonly #direction: 1 | -1;
  /** The weights of each node's neighbours in the equation. */
  readonly #down: Float64Array;
  readonly #up: Float64Array;
  /** The factors of the implicit system. */
  readonly #inverse: Float64Array;
  readonly #feed: Float64Array;
  readonly #carry: Float64Array;
  readonly #side: Float64Array;
  readonly #stage: Float64Array;
  readonly #isExercised: Uint8Array;

  constructor(spots: Float64Array, exerciseEnd: 'low' | 'high') {
    const array = (): Float64Array => new Float64Array(spots.length);
    this.#spots = spots;
    this.#direction = exerciseEnd === 'low' ? 1 : -1;
    this.#down = array();
    this.#up = array();
    this.#inverse = array();
    this.#feed = array();
    this.#carry = array();
    this.#side = array();
    this.#stage = array();
    this.#isExercised = new Uint8Array(spots.length);
  }

  setCoefficients(volatility: number | Float64Array, drift: number): void {
    const spots = this.#spots;
    for (let i = 1; i < spots.length - 1; i++) {
      const below = 1 - spots[i - 1] / spots[i];
      const above = spots[i + 1] / spots[i] - 1;
      const sigma = typeof volatility === 'number' ? volatility : volatility[i];
      // Any less diffusion would make a weight negative, and the values oscillate.
      const variance = Math.max(sigma * sigma, drift * above, -drift * below);
      this.#down[i] = (variance - drift * above) / (below * (below + above));
      this.#up[i] = (variance + drift * below) / (above * (below + above));
    }
  }

  /** Changes `values` in place. */
  step(values: Float64Array, step: Step): void {
    const [down, up, side, stage] = [this.#down, this.#up, this.#side, this.#stage];
    const last = values.length - 1;
    const half = (GAMMA * step.length) / 2;
    const kept = 1 - half * step.rate;
    for (let i = 1; i < last; i++) {
      const value = values[i];
      side[i] = kept * value + half * (down[i] * (values[i - 1] - value) + up[i] * (values[i + 1] - value));
    }
    side[0] = kept * values[0];
    side[last] = (1 - half * step.topRate) * values[last];

    const isSearched = step.floor && !step.isOneSided;
    if (!isSearched) {
      this.#isExercised.fill(0);
      this.#factor(step);
    }
    if (isSearched) this.#search(stage, step, step.floor(GAMMA));
    else this.#sweep(side, stage, step.floor?.(GAMMA));
    for (let i = 0; i <= last; i++) side[i] = values[i] + STAGE_WEIGHT * (stage[i] - values[i]);
    if (isSearched) this.#search(values, step, step.floor(1));
    else this.#sweep(side, values, step.floor?.(1));
  }

  /** Eliminates towards the exercise end. An exercised node's equation is that it equals its right side. */
  #factor({ length, rate, topRate }: Step): void {
    const [inverse, feed, carry, isExercised] = [this.#inverse, this.#feed, this.#carry, this.#isExercised];
    const direction = this.#direction;
    const [inward, outward] = direction > 0 ? [this.#down, this.#up] : [this.#up, this.#down];
    const last = inverse.length - 1;
    const half = (GAMMA * length) / 2;
    this.passes++;
    let previous = 0;
    for (let i = direction > 0 ? last : 0; i >= 0 && i <= last; i -= direction) {
      const weight = isExercised[i] ? 0 : half;
      const diagonal = 1 + weight * (inward[i] + outward[i] + (i === last ? topRate : rate));
      const reciprocal = 1 / (diagonal - weight * outward[i] * previous);
      inverse[i] = reciprocal;
      feed[i] = weight * outward[i] * reciprocal;
      carry[i] = previous = weight * inward[i] * reciprocal;
    }
  }

  /** Solves the factored system. Taking the larger value on the way back out is Brennan and Schwartz's method. */
  #sweep(side: Float64Array, values: Float64Array, floor?: Float64Array): void {
    const [inverse, feed, carry, direction] = [this.#inverse, this.#feed, this.#carry, this.#direction];
    const last = values.length - 1;
    let value = 0;
    for (let i = direction > 0 ? last : 0; i >= 0 && i <= last; i -= direction) {
      values[i] = value = side[i] * inverse[i] + feed[i] * value;
    }
    for (let i = direction > 0 ? 0 : last; i >= 0 && i <= last; i += direction) {
      value = values[i] + carry[i] * value;
      if (floor !== undefined && value < floor[i]) value = floor[i];
      values[i] = value;
    }
  }

  /** Policy iteration from the last exercise region, for regions of any shape. */
  #search(values: Float64Array, step: Step, floor: Float64Array): void {
    const [down, up, side, isExercised] = [this.#down, this.#up, this.#side, this.#isExercised];
    const last = values.length - 1;
    const half = (GAMMA * step.length) / 2;
    for (let pass = 0, changed = true; changed && pass <= last; pass++) {
      for (let i = 0; i <= last; i++) values[i] = isExercised[i] ? floor[i] : side[i];
      this.#factor(step);
      this.#sweep(values, values);
      changed = false;
      for (let i = 0; i <= last; i++) {
        const value = values[i];
        let gain = floor[i] - value;
        if (isExercised[i]) {
          const flow =
            i > 0 && i < last ? down[i] * (values[i - 1] - value) + up[i] * (values[i + 1] - value) : 0;
          const excess = side[i] - value + half * (flow - (i === last ? step.topRate : step.rate) * value);
          gain = excess / (1 + half * (down[i] + up[i]));
        }
        if (gain > ROUNDING * Math.abs(floor[i])) {
          isExercised[i] ^= 1;
          changed = true;
        }
      }
    }
  }
}
