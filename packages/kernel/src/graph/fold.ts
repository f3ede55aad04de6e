import { constant, isConstant, isPrimitive, SCALAR, type Expr } from './node.js';
import { scalarFunction } from './scalar.js';

const hasExactReciprocal = (x: number): boolean =>
  Math.abs(Math.log2(Math.abs(x))) < 100 && 2 ** Math.round(Math.log2(Math.abs(x))) === Math.abs(x);

/** Identities that hold for every input. `x * 0` is not among them: it would hide a NaN. */
function simpler(node: Expr): Expr | undefined {
  const [a, b, c] = node.args;
  switch (node.op) {
    case 'add':
      return isConstant(a, 0) ? b : isConstant(b, 0) ? a : undefined;
    case 'sub':
      return isConstant(b, 0) ? a : undefined;
    case 'mul':
      return isConstant(a, 1) ? b : isConstant(b, 1) ? a : undefined;
    case 'div':
      return isConstant(b) && hasExactReciprocal(b.value!)
        ? fold({ ...node, op: 'mul', args: [a, constant(1 / b.value!)] })
        : undefined;
    case 'neg':
    case 'not':
      return a.op === node.op ? a.args[0] : undefined;
    case 'and':
      return isConstant(a, 1) ? b : isConstant(b, 1) ? a : undefined;
    case 'or':
      return isConstant(a, 0) ? b : isConstant(b, 0) ? a : undefined;
    case 'select':
      return isConstant(a) ? (a.value ? b : c) : b === c ? b : undefined;
    case 'gather':
      if (a.op === 'broadcast') return a.args[0];
      return a.op === 'stack' && isConstant(b) ? a.args[b.value!] : undefined;
    default:
      return undefined;
  }
}

/** Evaluates a node whose arguments are constants, and drops one that changes nothing. */
export function fold(node: Expr): Expr {
  if (isPrimitive(node.op) && node.args.every((arg) => isConstant(arg))) {
    const [a, b = node.value, c] = node.args.map((arg) => arg.value);
    const value = scalarFunction(node.op, node.type)?.(a!, b!, c!);
    if (value !== undefined) return constant(value, node.type);
  }
  const replacement = simpler(node);
  if (!replacement) return node;
  if (replacement.length === node.length) return replacement;
  return replacement.length === SCALAR
    ? { op: 'broadcast', type: node.type, length: node.length, args: [replacement] }
    : node;
}
