import { concat, toReal, type Expr, type Value } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';

/** One number for a whole tensor, or one for each position in a copy of it. */
export type SlotValue = number | ((position: number) => number);

/** One array of weights, as the layer that needs it describes it. */
export interface TensorSpec {
  readonly name: string;
  /** Of one copy. A matrix is outputs by inputs, row by row; `[]` is one number. */
  readonly shape: readonly number[];
  /** The initial value at a position of one copy. */
  readonly start: (uniform: () => number, position: number) => number;
  readonly lower?: SlotValue;
  readonly upper?: SlotValue;
  /** Weight decay applies to a `matrix`. The optimiser leaves a `statistic` alone. */
  readonly role?: 'matrix' | 'statistic';
}

/** Declares a tensor, and returns how to read the copy of it for a step. */
export type Declare = (spec: TensorSpec) => (step?: Value) => Expr;

/** Numbers and vectors, which are joined end to end. */
export type Input = Value | readonly Value[];

export const MAX_UNITS = 2 ** 20;

export const sizeOf = (shape: readonly number[]): number => shape.reduce((a, b) => a * b, 1);

export const within =
  (declare: Declare, scope: string | number): Declare =>
  (spec) =>
    declare({ ...spec, name: `${scope}.${spec.name}` });

export const filled = (name: string, length: number, value: number): TensorSpec => ({
  name,
  shape: [length],
  start: () => value,
});

/** A matrix that starts uniform between -limit and limit. The default is Glorot's. */
export function matrix(
  name: string,
  outputs: number,
  inputs: number,
  limit: number = Math.sqrt(6 / (inputs + outputs)),
): TensorSpec {
  return { name, shape: [outputs, inputs], role: 'matrix', start: (uniform) => limit * (2 * uniform() - 1) };
}

export function inputVector(part: string, input: Input, length: number): Expr {
  const x = concat(...([input].flat() as Value[]));
  if (x.length !== length) refuse(part, `takes ${length} inputs, got ${x.length}`);
  return toReal(x);
}
