// The residuals of a fit as a function of the parameters: one for each quote, then those of the prior.
import { InputError } from '@kolmo/kernel';
import { fillJacobian, type Misses } from './loss.js';
import type { ModelValues, Pricer } from './model.js';
import type { Unit } from './quotes/converter.js';
import type { ParameterSpace, PerParameter } from './space.js';

/** A pull toward other values, such as yesterday's fit. */
export interface Prior<Name extends string = string> {
  readonly parameters: PerParameter<Name>;
  /** Moving a parameter by its own size costs as much as missing every quote by this, in the unit of the loss. */
  readonly strength: number;
}

/** The residual is `factor` times the distance of parameter `position` from `centre`. */
export type Pull = Readonly<Record<'position' | 'centre' | 'factor', number>>;

export function pullsOf(prior: Prior | undefined, space: ParameterSpace, weight: Float64Array): Pull[] {
  if (!prior) return [];
  space.checkNames('prior.parameters', prior.parameters);
  const strength = prior.strength * Math.sqrt(weight.reduce((total, each) => total + each));
  return space.free.flatMap((position) => {
    const centre = prior.parameters[space.names[position]];
    if (centre === undefined) return [];
    return { position, centre, factor: strength / Math.max(Math.abs(centre), space.scale[position]) };
  });
}

/**
 * Of a parameter's size. The first leaves room for a pricer that is good to only ten digits. The second is for one
 * that rounds its values, so that they do not move at all.
 */
const DIFFERENCE_STEPS = [1e-6, 1e-2];

export interface ObjectiveParts {
  readonly space: ParameterSpace;
  readonly pricer: Pricer;
  readonly unit: Unit;
  readonly misses: Misses;
  readonly quoteCount: number;
  readonly pulls: readonly Pull[];
  /** Multiplies the pricer's values. */
  readonly correction?: Float64Array | undefined;
  /** Called for each set of parameters that is tried. */
  readonly onEvaluation?: (() => void) | undefined;
}

export class Objective {
  readonly parts: ObjectiveParts;
  readonly residualCount: number;
  #latest: { x: Float64Array; priced: ModelValues } | undefined;

  constructor(parts: ObjectiveParts) {
    this.parts = parts;
    this.residualCount = parts.quoteCount + parts.pulls.length;
  }

  /** The model's values. Asking twice in a row for the same parameters costs nothing. */
  async price(x: Float64Array, wantsSlopes: boolean): Promise<ModelValues> {
    const latest = this.#latest;
    let priced = latest?.x.every((value, j) => value === x[j]) ? latest.priced : undefined;
    if (!priced || (wantsSlopes && !priced.slopes)) priced = await this.#corrected(x, wantsSlopes);
    if (wantsSlopes && !priced.slopes) {
      // A pricer may fill the same arrays on every call.
      const [values, errors] = [priced.values.slice(), priced.errors?.slice()];
      priced = { ...priced, values, errors, slopes: await this.#differences(x, values) };
    }
    this.#latest = { x: x.slice(), priced };
    return priced;
  }

  /** With `jacobian`, it also fills the derivatives in the parameters, each times its `stretch`. */
  async fill(
    x: Float64Array,
    residuals: Float64Array,
    jacobian?: Float64Array,
    stretch?: Float64Array,
  ): Promise<void> {
    const { misses, unit, quoteCount, pulls, onEvaluation } = this.parts;
    const priced = await this.price(x, jacobian !== undefined);
    const chain = await misses.fill(priced, unit, residuals);
    if (jacobian) fillJacobian(priced.slopes!, chain, jacobian, this.residualCount, stretch);
    pulls.forEach(({ position, centre, factor }, k) => {
      residuals[quoteCount + k] = factor * (x[position] - centre);
      if (jacobian)
        jacobian[position * this.residualCount + quoteCount + k] = factor * (stretch?.[position] ?? 1);
    });
    onEvaluation?.();
  }

  /** The sum of squares, or infinity where the model cannot be priced. */
  async cost(x: Float64Array): Promise<number> {
    const residuals = new Float64Array(this.residualCount);
    await this.fill(x, residuals);
    let total = 0;
    for (let i = 0; i < residuals.length; i++) total += residuals[i] * residuals[i];
    return Number.isNaN(total) ? Infinity : total;
  }

  async #corrected(x: Float64Array, wantsSlopes: boolean): Promise<ModelValues> {
    const { pricer, correction, quoteCount } = this.parts;
    const priced = await pricer(x, wantsSlopes);
    const { values, slopes } = priced;
    if (
      !(values instanceof Float64Array) ||
      values.length !== quoteCount ||
      (slopes && slopes.length !== quoteCount * x.length)
    ) {
      const message = `model.pricer must give values as a Float64Array of ${quoteCount}, one for each quote, and any slopes as one of ${quoteCount * x.length}.`;
      throw new InputError(message, { field: 'model.pricer' });
    }
    if (!correction) return priced;
    const times = (value: number, at: number): number => value * correction[at % quoteCount];
    return { ...priced, values: values.map(times), slopes: slopes?.map(times) };
  }

  async #differences(x: Float64Array, values: Float64Array): Promise<Float64Array> {
    const { free, scale, upper } = this.parts.space;
    const slopes = new Float64Array(x.length * values.length);
    for (const j of free) {
      const column = slopes.subarray(j * values.length, (j + 1) * values.length);
      for (const share of DIFFERENCE_STEPS) {
        const size = share * Math.max(Math.abs(x[j]), scale[j]);
        const step = x[j] + size <= upper[j] ? size : -size;
        const moved = await this.#corrected(x.with(j, x[j] + step), false);
        moved.values.forEach((value, i) => (column[i] = (value - values[i]) / step));
        if (column.some((slope) => slope !== 0)) break;
      }
    }
    return slopes;
  }
}
