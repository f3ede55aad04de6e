import { InputError } from '../errors.js';
import { toReal } from '../graph/arithmetic.js';
import { isConstant, SCALAR, type Expr, type Value } from '../graph/node.js';
import { Adjoints } from './adjoints.js';
import { Analysis } from './analysis.js';
import { prepare } from './prepare.js';
import { redirect } from './rebuild.js';
import { ReverseSweep } from './reverse-sweep.js';
import { settle, termOf } from './terms.js';
import { flatten, shapedLike, type Mapped } from '../graph/trees.js';

export interface ReverseOptions {
  /** A loop whose tapes would hold more values than this for each row trades time for memory. */
  readonly tapeLimit?: number;
}

export interface Gradient<Outputs, Inputs> {
  /** The outputs again. Use these, not the originals, and each loop runs forward once. */
  readonly value: Mapped<Outputs>;
  readonly gradient: Mapped<Inputs>;
}

const TAPE_LIMIT = 2 ** 15;

/**
 * The sum of the gradients of `outputs`, each times its weight.
 * An output with the weight 0 costs nothing, and shares the loops of the others.
 */
export function reverseDerivatives<Outputs, Inputs>(
  outputs: Outputs,
  weights: Mapped<Outputs, Value>,
  inputs: Inputs,
  { tapeLimit = TAPE_LIMIT }: ReverseOptions = {},
): Gradient<Outputs, Inputs> {
  const [given, factors] = [flatten(outputs), flatten(weights, outputs).map(toReal)];
  const isWeighted = (_: Expr, k: number): boolean => !isConstant(factors[k], 0);
  const { roots, shifts, scopes, replacements } = prepare(
    [...given, ...factors],
    flatten(inputs),
    given.filter(isWeighted),
  );
  const [values, seeds] = [roots.slice(0, given.length), roots.slice(given.length)];
  const weighted = values.filter(isWeighted);
  const analysis = new Analysis(scopes);
  analysis.include(weighted, shifts);

  const adjoints = new Adjoints();
  for (const [k, value] of values.entries()) {
    const { length } = seeds[k];
    if (length !== SCALAR && length !== value.length) {
      throw new InputError(`An output of length ${value.length || 1} cannot take ${length} weights.`);
    }
    if (analysis.activity.has(value) && isWeighted(value, k)) adjoints.add(value, termOf(seeds[k]));
  }
  new ReverseSweep(analysis, tapeLimit).run(scopes.outermost(weighted), adjoints, { replacements, size: 0 });
  const slopes = shifts.map((shift) => settle(adjoints.get(shift), shift.length));
  const all = redirect([...values, ...slopes], replacements);
  return { value: shapedLike(outputs, all), gradient: shapedLike(inputs, all.slice(values.length)) };
}

/** The derivatives of one number by any number of inputs, for a small multiple of its own cost. */
export function gradient<Inputs>(
  output: Value,
  inputs: Inputs,
  options?: ReverseOptions,
): Gradient<Expr, Inputs> {
  const value = toReal(output);
  if (value.length !== SCALAR) {
    throw new InputError('gradient: the output must be one number; sum a vector, or use reverseDerivatives.');
  }
  return reverseDerivatives(value, 1, inputs, options);
}
