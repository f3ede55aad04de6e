// Where a fit may look: a model's bounds merged with the caller's, and the coordinates in which they are searched.
import { didYouMean, list, quote } from '@kolmo/kernel/messages';
import { InputError, refuse } from '@kolmo/kernel/errors';
import type { ModelOf } from './model.js';

export type PerParameter<Name extends string, Each = number> = Readonly<Partial<Record<Name, Each>>>;

export interface Limits<Name extends string = string> {
  readonly bounds?: PerParameter<Name, readonly [lower: number, upper: number]> | undefined;
  /** Parameters held at these values. */
  readonly fixed?: PerParameter<Name> | undefined;
}

const clamp = (value: number, lower: number, upper: number): number =>
  Math.min(Math.max(value, lower), upper);

/**
 * Arrays of parameters are in the model's order, and a fixed parameter's bounds meet. A parameter that cannot be
 * negative is searched as ln(value + scale): the valleys along which a product or a ratio of parameters is
 * constant are then nearly straight, and zero stays within reach.
 */
export class ParameterSpace<Name extends string = string> {
  readonly names: readonly Name[];
  readonly lower: Float64Array;
  readonly upper: Float64Array;
  readonly scale: Float64Array;
  /** The positions of the parameters that are not fixed. */
  readonly free: readonly number[];
  /** The bounds in search coordinates. */
  readonly box: Readonly<Record<'lower' | 'upper', Float64Array>>;
  readonly #inLogs: readonly boolean[];
  /** The usual ranges in search coordinates. */
  readonly #usual: readonly [Float64Array, Float64Array];

  constructor(
    model: Pick<ModelOf<never, Name>, 'parameters' | 'fixed' | 'build'>,
    { bounds, fixed }: Limits<Name>,
  ) {
    const names = (this.names = Object.keys(model.parameters) as Name[]);
    this.checkNames('bounds', bounds);
    this.checkNames('fixed', fixed);
    const [lower, upper, scale, from, to] = [0, 1, 2, 3, 4].map(() => new Float64Array(names.length));
    names.forEach((name, j) => {
      const range = model.parameters[name];
      const held = fixed?.[name] ?? (bounds?.[name] ? undefined : model.fixed?.[name]);
      [lower[j], upper[j]] =
        held === undefined ? (bounds?.[name] ?? [range.lower, range.upper]) : [held, held];
      if (lower[j] > upper[j])
        refuse(`bounds.${name}`, `must be [lower, upper], got [${lower[j]}, ${upper[j]}]`);
      scale[j] = range.scale;
      const usual = bounds?.[name] ? undefined : range.usual;
      from[j] = clamp(usual?.[0] ?? lower[j], lower[j], upper[j]);
      to[j] = clamp(usual?.[1] ?? upper[j], lower[j], upper[j]);
    });
    [this.lower, this.upper, this.scale] = [lower, upper, scale];
    this.free = [...names.keys()].filter((j) => lower[j] < upper[j]);
    this.#inLogs = names.map((name, j) => lower[j] >= 0 && !model.parameters[name].isLinear);
    this.box = { lower: this.pointOf(lower), upper: this.pointOf(upper) };
    this.#usual = [this.pointOf(from), this.pointOf(to)];

    // One value at a time, since a model may allow each of two extremes and not both.
    const allows = (field: string, name: string, value: number): unknown =>
      model.build?.(
        { ...this.named(Float64Array.from(names, (one) => model.parameters[one].lower)), [name]: value },
        field,
      );
    for (const name in fixed) if (fixed[name] !== undefined) allows('fixed', name, fixed[name]);
    for (const name in bounds) for (const side of bounds[name] ?? []) allows('bounds', name, side);
  }

  checkNames(field: string, given: object | undefined): void {
    const unknown = given && Object.keys(given).find((name) => !this.names.includes(name as Name));
    if (unknown === undefined) return;
    const hint = didYouMean(unknown, this.names) || `The parameters are ${list(this.names, Infinity)}.`;
    throw new InputError(`${field} names ${quote(unknown)}, which is not a parameter. ${hint}`, { field });
  }

  /** Refuses a caller's start that lies outside the bounds. */
  checkStart(start: PerParameter<Name>): void {
    this.checkNames('start', start);
    for (const j of this.free) {
      const [name, lower, upper] = [this.names[j], this.lower[j], this.upper[j]];
      const value = start[name] ?? lower;
      if (value >= lower && value <= upper) continue;
      refuse(
        `start.${name}`,
        `must lie in [${lower}, ${upper}], got ${value}. Change it, or set bounds.${name}`,
      );
    }
  }

  named(x: ArrayLike<number>): Record<Name, number> {
    const values = {} as Record<Name, number>;
    this.names.forEach((name, j) => (values[name] = x[j]));
    return values;
  }

  holds(values: Readonly<Record<Name, number>>): boolean {
    return this.names.every((name, j) => values[name] >= this.lower[j] && values[name] <= this.upper[j]);
  }

  /** The nearest parameters within the bounds. */
  within(values: Readonly<Record<Name, number>>): Float64Array {
    return this.lower.map((lower, j) => clamp(values[this.names[j]], lower, this.upper[j]));
  }

  pointOf(x: Float64Array): Float64Array {
    return x.map((value, j) => (this.#inLogs[j] ? Math.log(value + this.scale[j]) : value));
  }

  parametersAt(point: Float64Array): Float64Array {
    return point.map((y, j) => {
      // Bounds are met exactly, whatever the logarithm rounds to.
      if (y <= this.box.lower[j]) return this.lower[j];
      if (y >= this.box.upper[j]) return this.upper[j];
      return this.#inLogs[j] ? clamp(Math.exp(y) - this.scale[j], this.lower[j], this.upper[j]) : y;
    });
  }

  /** The derivative of each parameter in its search coordinate. */
  stretch(x: Float64Array): Float64Array {
    return x.map((value, j) => (this.#inLogs[j] ? value + this.scale[j] : 1));
  }

  /** The unit cube, with an axis for each free parameter, stands for the usual ranges. */
  fromUnit(unit: ArrayLike<number>): Float64Array {
    const [from, to] = this.#usual;
    const point = this.box.lower.slice();
    this.free.forEach((j, k) => (point[j] = from[j] + unit[k] * (to[j] - from[j])));
    return this.parametersAt(point);
  }

  /** The parameters at the two ends of the usual ranges. */
  get corners(): Float64Array[] {
    return [0, 1].map((end) => this.fromUnit(this.free.map(() => end)));
  }

  toUnit(x: Float64Array): Float64Array {
    const [[from, to], point] = [this.#usual, this.pointOf(x)];
    return Float64Array.from(this.free, (j) => (point[j] - from[j]) / (to[j] - from[j]));
  }
}
