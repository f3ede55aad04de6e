import { writeFileAtomic } from '@kolmo/io/files';
import { encodeModel, type ModelFile } from '@kolmo/io/model-file';
import { column, defineKernel, gradient, runSync, type Call, type Expr, type Kernel } from '@kolmo/kernel';
import { InputError } from '@kolmo/kernel/errors';
import type { Validation } from './accuracy.js';
import type { Box, NamedPoint, OnBox, Point } from './box.js';

/** What a method learned, as a function of unit coordinates. */
export interface Approximation {
  /** Its part of the model file. */
  readonly saved: Pick<ModelFile, 'kind' | 'scaling' | 'tensors'>;
  values(units: Float64Array): Float64Array;
  gradient(unit: Float64Array): ArrayLike<number>;
}

/** Compiles a formula on first use, for any values of its parameters. */
export function evaluatorOf(
  size: number,
  formula: (unit: Expr) => Expr,
): (parameters: Call['parameters']) => Omit<Approximation, 'saved'> {
  const point = column('unit', size);
  let [ofValue, ofSlopes]: (Kernel | undefined)[] = [];
  return (parameters) => {
    const evaluate = (kernel: Kernel, unit: Float64Array): Float64Array =>
      runSync(kernel, { rows: unit.length / size, columns: { unit }, parameters }).outputs.result;
    return {
      values: (units) => evaluate((ofValue ??= defineKernel({ outputs: { result: formula(point) } })), units),
      gradient(unit) {
        ofSlopes ??= defineKernel({ outputs: { result: gradient(formula(point), point).gradient } });
        return evaluate(ofSlopes, unit);
      },
    };
  };
}

export interface Provenance {
  readonly equation: OnBox;
  readonly seed: number;
  readonly validation: Validation;
}

/** The solution as a function on its box. It refuses a point outside. */
export class PdeSolution {
  readonly equation: OnBox;
  readonly seed: number;
  readonly validation: Validation;
  readonly #box: Box;
  readonly #approximation: Approximation;

  constructor(box: Box, approximation: Approximation, { equation, seed, validation }: Provenance) {
    this.equation = equation;
    this.seed = seed;
    this.validation = validation;
    this.#box = box;
    this.#approximation = approximation;
  }

  /** Each number that a point holds, such as `x[3]` or `sigma`, with its range. */
  get inputs(): { name: string; low: number; high: number }[] {
    const { names, low, high } = this.#box;
    return names.map((name, i) => ({ name, low: low[i], high: high[i] }));
  }

  /** The point whose inputs lie these shares of the way through their ranges. For designs and plots. */
  pointAt(shares: ArrayLike<number>): NamedPoint & { readonly x: readonly number[] } {
    return this.#box.pointOf(this.#box.atShares(shares));
  }

  contains(point: Point): boolean {
    try {
      this.#box.read(point, 'point');
      return true;
    } catch (error) {
      if (error instanceof InputError) return false;
      throw error;
    }
  }

  value(point: Point): number {
    return this.#valuesAt([this.#box.read(point, 'point')])[0];
  }

  values(points: readonly Point[]): Float64Array {
    return this.#valuesAt(points.map((point, k) => this.#box.read(point, `points[${k}]`)));
  }

  #valuesAt(rows: Parameters<Box['unitsOf']>[0]): Float64Array {
    const values = this.#approximation.values(this.#box.unitsOf(rows));
    if (values.every(Number.isFinite)) return values;
    throw new InputError('The solution has no finite value at this point. Solve the equation again.');
  }

  /** The derivatives by `x` and by each of the ranges. That by `t` is NaN at the horizon. */
  gradient(point: Point): NamedPoint & { readonly x: readonly number[] } {
    const box = this.#box;
    const inputs = box.read(point, 'point');
    const gradient = box.pointOf(box.slopesAt(inputs, this.#approximation.gradient(box.unitsOf([inputs]))));
    if (gradient.x.every(Number.isFinite)) return gradient;
    throw new InputError('The solution has no finite gradient at this point. Solve the equation again.');
  }

  toBytes(): Uint8Array<ArrayBuffer> {
    const { equation, seed, validation } = this;
    return encodeModel({ ...this.#approximation.saved, seed, validation, details: { equation } });
  }

  /** Writes the model file atomically. Needs Node. */
  async save(path: string): Promise<void> {
    await writeFileAtomic(path, this.toBytes());
  }
}
