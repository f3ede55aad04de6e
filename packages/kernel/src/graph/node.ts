/** `real` takes the precision chosen at run time; `int` is 32 bits wide and wraps around. */
export type ValueType = 'real' | 'int' | 'bool';
export type Precision = 'float64' | 'float32';

/** Element-wise operations that every target prints. */
// oxfmt-ignore
const primitiveOps = [
  'add', 'sub', 'mul', 'div', 'neg', 'abs', 'sqrt', 'floor', 'round', 'min', 'max',
  'lt', 'le', 'eq', 'and', 'or', 'not', 'select', 'toReal', 'toInt',
  'bitAnd', 'bitOr', 'bitXor', 'bitAdd', 'shiftLeft', 'shiftRight', 'rotateLeft',
] as const;

/** Element-wise functions. They stay whole until lowering, so that derivatives never see a polynomial. */
// oxfmt-ignore
const functionOps = [
  'exp', 'expm1', 'log', 'log1p', 'coarseLog', 'pow', 'sin', 'cos', 'atan2', 'tanh',
  'erf', 'erfc', 'erfcx', 'normalCdf', 'normalQuantile',
] as const;

export type PrimitiveOp = (typeof primitiveOps)[number];
export type FunctionOp = (typeof functionOps)[number];

/** Every other operation, with its `args` and the meaning of its `value`. */
type StructuralOp =
  | 'constant' // value
  | 'parameter' // one input shared by all rows; for an int, value is its largest allowed value
  | 'lookup' // [position] in a parameter table whose length is known only at run time
  | 'column' // an input with one value per row
  | 'row' // the number of this row
  | 'unset' // storage that will be written before it is read
  | 'stopGradient' // [x]
  | 'iota' // 0, 1, 2, ...
  | 'broadcast' // [scalar]
  | 'stack' // [...scalars]
  | 'gather' // [vector, positions]
  | 'scatter' // [vector, positions, values]
  | 'scatterAdd' // [vector, positions, values]
  | 'sum' // [vector]
  | 'largest' // [vector]
  | 'smallest' // [vector]
  | 'matVec' // [row-major matrix, vector]; value 1 reads the lower triangle only
  | 'vecMat' // the same with the matrix transposed
  | 'outer' // [left, right]: left[i] * right[j], row by row
  | 'index' // [count]: a loop's counter, and the identity of that loop's scope
  | 'state' // [index]; value is the slot
  | 'loop' // [index, guard, ...initial states, ...next states]
  | 'result'; // [loop]; value is the slot

/** Only lowering makes these. Each gives a token, and its value keeps it apart from its equals. */
type SummingOp =
  | 'addToSums' // [token, positions, values]
  | 'addOuterToSums'; // [token, start, left, right]

export type Op = PrimitiveOp | FunctionOp | StructuralOp | SummingOp;

/** The `length` of a value that is not a vector. */
export const SCALAR = 0;

/** One node of a formula: the value that it takes on one row (a path, a quote, a sample). */
export interface Expr {
  readonly op: Op;
  readonly type: ValueType;
  readonly length: number;
  readonly args: readonly Expr[];
  readonly value?: number;
  readonly name?: string;
}

/** Builders take plain numbers wherever they take a formula. */
export type Value = Expr | number;

const primitives: ReadonlySet<string> = /* @__PURE__ */ new Set(primitiveOps);
const functions: ReadonlySet<Op> = /* @__PURE__ */ new Set(functionOps);

export const isPrimitive = (op: string): op is PrimitiveOp => primitives.has(op);
export const isFunction = (op: Op): op is FunctionOp => functions.has(op);

export function isExpr(value: unknown): value is Expr {
  const candidate = value as Partial<Expr> | null;
  return typeof candidate?.op === 'string' && Array.isArray(candidate.args);
}

export function constant(value: number | boolean, type?: ValueType): Expr {
  type ??= typeof value === 'boolean' ? 'bool' : 'real';
  return { op: 'constant', type, length: SCALAR, args: [], value: type === 'int' ? +value | 0 : +value };
}

export const isConstant = (node: Expr, value?: number): boolean =>
  node.op === 'constant' && (value === undefined || node.value === value);

/** The index of the loop that a state or result belongs to. */
export const indexOf = ({ op, args }: Expr): Expr => (op === 'state' ? args[0] : args[0].args[0]);

/** The same for nodes that are alike but for their arguments, and whose arguments have the same `ids`. */
export function keyOf({ op, type, length, value, name }: Expr, ids: readonly number[]): string {
  let key = op + type + length;
  for (const id of ids) key += ` ${id}`;
  if (value !== undefined) key += Object.is(value, -0) ? '=-0' : `=${value}`;
  return name === undefined ? key : `${key}:${name}`;
}

/** Each index names its own loop, and unset storage has one writer, which can then fill it in place. */
export const hasNoTwin = ({ op }: Expr): boolean => op === 'index' || op === 'unset';

export interface LoopParts {
  readonly index: Expr;
  readonly count: Expr;
  /** The loop may stop once this is false on all rows; `next` already holds finished rows still. */
  readonly guard: Expr;
  readonly initial: readonly Expr[];
  readonly next: readonly Expr[];
}

// Passes ask once for each state, which would cost the square of their number.
const knownParts = /* @__PURE__ */ new WeakMap<Expr, LoopParts>();

export function loopParts(loop: Expr): LoopParts {
  if (!knownParts.has(loop)) {
    const [index, guard, ...states] = loop.args;
    const [initial, next] = [states.slice(0, states.length / 2), states.slice(states.length / 2)];
    knownParts.set(loop, { index, count: index.args[0], guard, initial, next });
  }
  return knownParts.get(loop)!;
}
