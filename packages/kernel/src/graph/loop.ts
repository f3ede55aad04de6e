import { InputError } from '../errors.js';
import { convert, select, toInt } from './arithmetic.js';
import { constant, isConstant, SCALAR, type Expr, type Value } from './node.js';
import { flatten, shapedLike, type Mapped } from './trees.js';
import { broadcast, gather, scatter, scatterAdd } from './vectors.js';

export interface LoopOptions<State> {
  /** How many steps: a number, or an integer that is the same on all rows. */
  readonly count: Value;
  /** The initial state, a `Tree`. It fixes each leaf's type and length; numbers are reals. */
  readonly state: State;
  readonly step: (state: Mapped<State>, index: Expr) => Mapped<State, Value>;
  /** A row's state stops changing while this is false. The loop ends when it is false on all rows. */
  readonly while?: (state: Mapped<State>) => Expr;
}

/** The loop node for states built with `stateOf(index, ...)`, as its results. */
export function closeLoop(index: Expr, guard: Expr, initial: readonly Expr[], next: readonly Expr[]): Expr[] {
  const node: Expr = { op: 'loop', type: 'bool', length: SCALAR, args: [index, guard, ...initial, ...next] };
  return initial.map(({ type, length }, slot) => ({ op: 'result', type, length, args: [node], value: slot }));
}

export function openLoop(count: Value): Expr {
  const steps = toInt(count);
  if (steps.length !== SCALAR) throw new InputError('loop: count must be one integer, not a vector.');
  return { op: 'index', type: 'int', length: SCALAR, args: [steps] };
}

/** The value that a slot holds at the start of a step. */
export function stateOf(index: Expr, slot: number, { type, length }: Expr): Expr {
  return { op: 'state', type, length, args: [index], value: slot };
}

/** `next` where `guard` holds and `current` elsewhere. Guarding each write lets a `scatter` stay in place. */
function heldUnless(guard: Expr, next: Expr, current: Expr): Expr {
  const writes: Expr[] = [];
  let base = next;
  for (; base.op === 'scatter' || base.op === 'scatterAdd'; base = base.args[0]) writes.push(base);
  if (base !== current || isConstant(guard)) return select(guard, next, current);
  return writes.reduceRight((vector, { op, args: [, at, values] }) => {
    if (op === 'scatterAdd') return scatterAdd(vector, at, select(guard, values, 0));
    return scatter(vector, at, select(guard, values, gather(vector, at)));
  }, current);
}

/**
 * The state after `count` steps. `step` is called once, to build the body, and may use any outer formula;
 * whatever in it depends on neither the state nor the index is computed once, before the loop.
 */
export function loop<State>(options: LoopOptions<State>): Mapped<State> {
  const index = openLoop(options.count);
  const initial = flatten(options.state);
  const current = initial.map((start, slot) => stateOf(index, slot, start));
  const state = shapedLike(options.state, current);
  const guard = convert(options.while?.(state) ?? constant(true), 'bool');
  if (guard.length !== SCALAR) throw new InputError('loop: while must give one condition, not a vector.');
  const next = flatten(options.step(state, index), options.state).map((leaf, slot) => {
    const { type, length } = initial[slot];
    if (type === 'int' && leaf.type === 'real' && !(isConstant(leaf) && Number.isInteger(leaf.value))) {
      throw new InputError('loop: a state that starts as an integer cannot become a real.');
    }
    return heldUnless(guard, broadcast(convert(leaf, type), length), current[slot]);
  });
  return shapedLike(options.state, closeLoop(index, guard, initial, next));
}

/**
 * `then(inputs)` where `condition` holds and `otherwise` elsewhere. Unlike `select`, it skips the work that
 * depends on `inputs` for any run of neighbouring rows that does not need it: use it for rare, dear cases.
 */
export function when<Inputs, Result>(
  condition: Expr,
  inputs: Inputs,
  then: (inputs: Mapped<Inputs>) => Mapped<Result, Value>,
  otherwise: Result,
): Mapped<Result> {
  if (condition.length > SCALAR) throw new InputError('when: it takes one condition; select takes a vector.');
  const index = openLoop(1);
  const given = flatten(inputs);
  const fallback = flatten(otherwise);
  const inner = given.map((input, slot) => stateOf(index, slot, input));
  const chosen = flatten(then(shapedLike(inputs, inner)), otherwise).map((leaf, k) => {
    const kept = stateOf(index, given.length + k, fallback[k]);
    return select(condition, broadcast(convert(leaf, kept.type), kept.length), kept);
  });
  const results = closeLoop(index, condition, [...given, ...fallback], [...inner, ...chosen]);
  return shapedLike(otherwise, results.slice(given.length));
}
