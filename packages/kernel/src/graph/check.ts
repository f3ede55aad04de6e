// Kernels travel as data, and native code trusts their lengths: so they are checked on the way in.
import { InputError } from '../errors.js';
import { isFunction, isPrimitive, loopParts, SCALAR, type Expr, type Op, type ValueType } from './node.js';
import { MAX_VECTOR_LENGTH } from './vectors.js';
import { loopsByIndex } from './walk.js';

const sameShape = (a?: Expr, b?: Expr): boolean => !!a && a.length === b?.length && a.type === b.type;
const isWhole = (value: unknown, below: number): boolean =>
  Number.isInteger(value) && (value as number) >= 0 && (value as number) < below;

// oxfmt-ignore
const BINARY: readonly Op[] = [
  'add', 'sub', 'mul', 'div', 'min', 'max', 'and', 'or', 'bitAnd', 'bitOr', 'bitXor', 'bitAdd', 'pow', 'atan2',
];
const SHIFTS: readonly Op[] = ['shiftLeft', 'shiftRight', 'rotateLeft'];
// oxfmt-ignore
const ONLY_TYPE: Partial<Record<Op, ValueType>> = {
  div: 'real', abs: 'real', sqrt: 'real', floor: 'real', round: 'real', bitAdd: 'real',
  and: 'bool', or: 'bool', not: 'bool', rotateLeft: 'int',
};

const numeric = (type?: ValueType): ValueType => (type === 'int' ? 'int' : 'real');

/** The types of an element-wise operation's result and then of its operands. */
function typesOf({ op, type, args }: Expr): ValueType[] {
  if (op === 'lt' || op === 'le' || op === 'eq')
    return ['bool', numeric(args[0]?.type), numeric(args[0]?.type)];
  if (op === 'select') return [type, 'bool', type, type];
  if (op === 'stopGradient') return [type, type];
  if (op === 'toReal' || op === 'lookup') return ['real', 'int'];
  if (op === 'toInt') return ['int', 'real'];
  const all = isFunction(op) ? 'real' : (ONLY_TYPE[op] ?? numeric(type));
  return BINARY.includes(op) ? [all, all, all] : [all, all];
}

function isWellFormed(node: Expr, loopsOf: ReadonlyMap<Expr, readonly Expr[]>): boolean {
  const { op, args, length, value } = node;
  const [a, b, c] = args;
  if (!['real', 'int', 'bool'].includes(node.type) || !isWhole(length, MAX_VECTOR_LENGTH + 1)) return false;
  if (isPrimitive(op) || isFunction(op) || op === 'stopGradient' || op === 'lookup') {
    const [result, ...operands] = typesOf(node);
    const fits = (arg: Expr, k: number): boolean =>
      arg.type === operands[k] && (arg.length === SCALAR || arg.length === length);
    const hasAmount = SHIFTS.includes(op)
      ? isWhole(value, node.type === 'int' ? 32 : 64)
      : value === undefined;
    return node.type === result && args.length === operands.length && args.every(fits) && hasAmount;
  }
  switch (op) {
    case 'constant':
      return length === SCALAR && value !== undefined && (node.type === 'real' || (value | 0) === value);
    case 'parameter':
      return node.type === 'real' || (length === SCALAR && (value === undefined || isWhole(value, 2 ** 31)));
    case 'column':
      return node.type === 'real';
    case 'row':
      return length === SCALAR;
    case 'unset':
    case 'iota':
      return length !== SCALAR;
    case 'broadcast':
    case 'stack':
      return (
        length !== SCALAR &&
        args.every((x) => x.length === SCALAR) &&
        (op !== 'stack' || args.length === length)
      );
    case 'gather':
      return a?.length > 0 && a.type === node.type && b?.type === 'int' && b.length === length;
    case 'scatter':
    case 'scatterAdd':
      return length !== SCALAR && sameShape(a, node) && b?.type === 'int' && b.length === c?.length;
    case 'sum':
    case 'largest':
    case 'smallest':
      return length === SCALAR && a?.length > 0;
    case 'matVec':
    case 'vecMat':
      return (
        args.length === 2 && a.length > 0 && a.length === length * b.length && (!value || length === b.length)
      );
    case 'outer':
      return node.type === 'real' && args.length === 2 && length > 0 && length === a.length * b.length;
    case 'index':
      return length === SCALAR && a?.type === 'int' && a.length === SCALAR;
    case 'state':
      return loopsOf.get(a)?.every((loop) => sameShape(node, loopParts(loop).initial[value!])) ?? false;
    case 'loop': {
      const { initial, next } = loopParts(node);
      return a.op === 'index' && b?.length === SCALAR && next.every((x, slot) => sameShape(x, initial[slot]));
    }
    case 'result':
      return a?.op === 'loop' && sameShape(node, loopParts(a).initial[value!]);
    default:
      return false;
  }
}

export function checkGraph(nodes: readonly Expr[]): void {
  const loopsOf = loopsByIndex(nodes);
  const bad = nodes.findIndex((node) => !isWellFormed(node, loopsOf));
  if (bad >= 0) throw new InputError(`This kernel is damaged: node ${bad} (${nodes[bad].op}) is malformed.`);
}
