import { InputError } from '@kolmo/kernel/errors';
import {
  byName,
  describePoint,
  domainOf,
  type Columns,
  type Domain,
  type Named,
  type Point,
  type Points,
} from './domain.js';
import { withFallback, type Fallback } from './fallback.js';
import type { Diagnostics, Evaluator, FittedModel, ModelKind } from './model.js';
import { PointReader, type Refusal } from './point-reader.js';
import type { Pricer } from './pricer.js';
import type { Validation } from './validation.js';

export interface Failure {
  /** Counts from 0. */
  readonly row: number;
  /** A refusal's cause, `undefined-value` or `undefined-derivative`, or `pricer` when a fallback failed too. */
  readonly cause: Refusal['cause'] | 'undefined-value' | 'undefined-derivative' | 'pricer';
  readonly reason: string;
}

export interface Batch<Values = Float64Array> {
  /** NaN in the rows that `failures` lists. */
  readonly values: Values;
  readonly failures: Failure[];
}

/** An evaluator that takes many rows gets this many at a time, which bounds the memory for copies. */
const BLOCK_ROWS = 131_072;

/** A fitted surrogate that only answers. It never changes, and it refuses points outside its domain. */
export class Predictor<Name extends string = string> {
  readonly kind: string;
  readonly inputs: readonly Name[];
  readonly domain: Domain<Name>;
  readonly seed: number;
  readonly diagnostics: Diagnostics;
  /** Error on points that the fit did not see. Absent if the fit was given none and no pricer. */
  readonly validation: Validation<Name> | undefined;
  /** The JSON that the author stored with the model. */
  readonly details: unknown;
  readonly #reader: PointReader;
  readonly #evaluator: Evaluator;
  readonly #gradient: Float64Array;

  constructor(kind: ModelKind, model: FittedModel) {
    this.#evaluator = kind.evaluator(model);
    this.#reader = new PointReader(model.domain, this.#evaluator.whyOutside?.bind(this.#evaluator));
    this.#gradient = new Float64Array(model.domain.length);
    this.kind = model.kind;
    this.inputs = frozen(this.#reader.names) as Name[];
    this.domain = frozen(domainOf(model.domain));
    this.seed = model.seed;
    this.diagnostics = frozen(model.diagnostics);
    this.validation = frozen(model.validation);
    this.details = frozen(model.details);
    Object.freeze(this);
  }

  /** The highest derivative that this kind of model has. */
  get derivativeOrder(): 0 | 1 | 2 {
    return this.#evaluator.hessian ? 2 : this.#evaluator.gradient ? 1 : 0;
  }

  /** Whether `predict` would answer. */
  contains(point: Point<Name>): boolean {
    return this.#reader.read(point) === undefined;
  }

  predict(point: Point<Name>): number {
    const value = this.#evaluator.value(this.#accept(point));
    if (Number.isFinite(value)) return value;
    throw new InputError(this.#undefined('value'));
  }

  predictBatch(points: Points<Name>): Batch {
    return this.#evaluator.values ? this.#inBlocks(points) : this.#batch(points, 'value');
  }

  /** Whether this kind of model says how unsure it is. */
  get hasUncertainty(): boolean {
    return this.#evaluator.standardDeviation !== undefined;
  }

  /** The standard deviation of `predict(point)` as an estimate of the function, without label noise. */
  uncertainty(point: Point<Name>): number {
    this.#require('standardDeviation', 'uncertainty');
    const deviation = this.#evaluator.standardDeviation!(this.#accept(point));
    if (Number.isFinite(deviation)) return deviation;
    throw new InputError(this.#undefined('value'));
  }

  uncertaintyBatch(points: Points<Name>): Batch {
    this.#require('standardDeviation', 'uncertainty');
    return this.#batch(points, 'standardDeviation');
  }

  /** The standard deviation of each entry of `gradient(point)`. */
  gradientUncertainty(point: Point<Name>): Named<Name> {
    const out = this.#gradient;
    this.#require('gradientStandardDeviation', 'uncertainty in its gradient');
    if (!this.#differentiate('gradientStandardDeviation', this.#accept(point), out))
      throw new InputError(this.#undefined('derivative'));
    return byName(this.inputs, (i) => out[i]);
  }

  #batch(points: Points<Name>, method: 'value' | 'standardDeviation'): Batch {
    const rows = this.#reader.rows(points);
    const { x } = this.#reader;
    const evaluate = this.#evaluator[method]!.bind(this.#evaluator);
    const values = new Float64Array(rows.count);
    const failures: Failure[] = [];
    for (let row = 0; row < rows.count; row++) {
      const refusal = rows.read(row);
      if (refusal) failures.push({ row, ...refusal });
      values[row] = refusal ? NaN : evaluate(x);
      if (refusal || Number.isFinite(values[row])) continue;
      values[row] = NaN;
      failures.push({ row, cause: 'undefined-value', reason: this.#undefined('value') });
    }
    return { values, failures };
  }

  #inBlocks(points: Points<Name>): Batch {
    const rows = this.#reader.rows(points);
    const { x } = this.#reader;
    const values = new Float64Array(rows.count);
    const failures: Failure[] = [];
    for (let first = 0; first < rows.count; first += BLOCK_ROWS) {
      const out = values.subarray(first, first + BLOCK_ROWS);
      // A refused row stays at the domain's lowest corner.
      const columns = this.inputs.map((name) => new Float64Array(out.length).fill(this.domain[name][0]));
      for (let row = 0; row < out.length; row++) {
        const refusal = rows.read(first + row);
        if (refusal) failures.push({ row: first + row, ...refusal });
        else for (let i = 0; i < x.length; i++) columns[i][row] = x[i];
      }
      this.#evaluator.values!(columns, out);
    }
    for (let row = 0; row < rows.count; row++) {
      // Reading the row again tells a refusal, and loads the point for the message.
      if (Number.isFinite(values[row]) || rows.read(row)) continue;
      failures.push({ row, cause: 'undefined-value', reason: this.#undefined('value') });
    }
    for (const { row } of failures) values[row] = NaN;
    return { values, failures: failures.sort((a, b) => a.row - b.row) };
  }

  /** Exact derivatives of the surrogate, per unit of each input. */
  gradient(point: Point<Name>): Named<Name> {
    const out = this.#gradient;
    this.#require('gradient', 'gradient');
    if (!this.#differentiate('gradient', this.#accept(point), out))
      throw new InputError(this.#undefined('derivative'));
    return byName(this.inputs, (i) => out[i]);
  }

  gradientBatch(points: Points<Name>): Batch<Columns<Name>> {
    this.#require('gradient', 'gradient');
    const rows = this.#reader.rows(points);
    const { x } = this.#reader;
    const names = this.inputs;
    const out = this.#gradient;
    const columns = names.map(() => new Float64Array(rows.count).fill(NaN));
    const failures: Failure[] = [];
    for (let row = 0; row < rows.count; row++) {
      const refusal = rows.read(row);
      if (refusal) failures.push({ row, ...refusal });
      else if (this.#differentiate('gradient', x, out))
        for (let i = 0; i < out.length; i++) columns[i][row] = out[i];
      else failures.push({ row, cause: 'undefined-derivative', reason: this.#undefined('derivative') });
    }
    return { values: byName(names, (i) => columns[i]), failures };
  }

  /** Second derivatives: gamma is `hessian(point).spot.spot`. */
  hessian(point: Point<Name>): Record<Name, Named<Name>> {
    this.#require('hessian', 'Hessian');
    return this.#byPairs('hessian', point);
  }

  /** The standard deviation of each entry of `hessian(point)`. */
  hessianUncertainty(point: Point<Name>): Record<Name, Named<Name>> {
    this.#require('hessianStandardDeviation', 'uncertainty in its Hessian');
    return this.#byPairs('hessianStandardDeviation', point);
  }

  #byPairs(method: 'hessian' | 'hessianStandardDeviation', point: Point<Name>): Record<Name, Named<Name>> {
    const names = this.inputs;
    const out = new Float64Array(names.length ** 2);
    if (!this.#differentiate(method, this.#accept(point), out))
      throw new InputError(this.#undefined('derivative'));
    return byName(names, (i) => byName(names, (j) => out[i * names.length + j]));
  }

  /** Answers from the surrogate inside the domain, and from `pricer` outside it. */
  withFallback(pricer: Pricer<Name>): Fallback<Name> {
    return withFallback(this, pricer);
  }

  #accept(point: Point): Float64Array {
    const refusal = this.#reader.read(point);
    if (refusal === undefined) return this.#reader.x;
    const advice = refusal.cause === 'outside' ? ' Fit on a wider domain, or use withFallback(pricer).' : '';
    throw new InputError(refusal.reason + advice);
  }

  #require(method: keyof Evaluator, what: string): void {
    if (!this.#evaluator[method]) throw new InputError(`A ${this.kind} surrogate has no ${what}.`);
  }

  /** Returns whether the derivatives are finite. */
  #differentiate(
    method: Exclude<keyof Evaluator, 'value' | 'values' | 'standardDeviation'>,
    x: Float64Array,
    out: Float64Array,
  ): boolean {
    this.#evaluator[method]?.(x, out);
    for (let i = 0; i < out.length; i++) if (!Number.isFinite(out[i])) return false;
    return true;
  }

  #undefined(what: 'value' | 'derivative'): string {
    const { x, names } = this.#reader;
    return `The surrogate has no finite ${what} at ${describePoint(byName(names, (i) => x[i]))}.`;
  }
}

/** A deep copy, as JSON keeps it, that nobody can change. */
export function frozen<Value>(value: Value): Value {
  return value === undefined ? value : JSON.parse(JSON.stringify(value), (_, part) => Object.freeze(part));
}
