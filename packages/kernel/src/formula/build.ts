import { concat } from '../algebra.js';
import { InputError } from '../errors.js';
import { select, toExpr } from '../graph/arithmetic.js';
import { constant, type Expr, type Value } from '../graph/node.js';
import { stack } from '../graph/vectors.js';
import { didYouMean, quote } from '../messages.js';
import { namesIn, type FormulaNames, splitNumberAt, type Syntax } from './parse.js';
import { faultAt, type Source } from './source.js';
import { binaryOperators, builtIns, comparisons, element, synonyms, unaryOperators } from './vocabulary.js';

/** What the names in a formula stand for. A list is a vector. */
export type FormulaScope = Readonly<Record<string, Value | readonly Value[]>>;

/** An argument that has not been evaluated, so that a function can evaluate it at every date of a path. */
export interface FormulaArgument extends FormulaNames {
  readonly text: string;
  /** Its value, with the names in `scope` taking the place of the formula's own. */
  evaluate(scope?: FormulaScope): Expr;
}

/** An `InputError` thrown from here gains the place of the call. */
export type FormulaFunction = (...args: FormulaArgument[]) => Value;

export interface Context extends Source {
  readonly scope: FormulaScope;
  readonly functions: Readonly<Record<string, FormulaFunction>>;
}

type Node<Type> = Extract<Syntax, { type: Type }>;

const MAX_LISTED_NAMES = 30;

function refuse(context: Context, node: Syntax, problem: string): never {
  throw faultAt(context, node.from ?? 0, problem);
}

/** Gives the builder's complaints, such as vectors of unequal length, a place in the text. */
function locating(context: Context, offset: number, make: () => Value): Expr {
  try {
    return toExpr(make());
  } catch (error) {
    if (!(error instanceof InputError) || error.place.line !== undefined) throw error;
    throw faultAt(context, offset, error.message);
  }
}

function suggest(name: string, known: readonly string[]): string {
  const listed = known.slice(0, MAX_LISTED_NAMES).join(', ');
  return didYouMean(name, known) || `Choose from ${listed}${known.length > MAX_LISTED_NAMES ? ', …' : '.'}`;
}

function variable(context: Context, node: Node<'Identifier'>): Expr {
  const { scope, functions } = context;
  const { name } = node;
  if (Object.hasOwn(scope, name)) {
    const value = scope[name];
    return locating(context, node.from!, () => (Array.isArray(value) ? stack(value) : (value as Value)));
  }
  if (name === 'pi') return constant(Math.PI);
  if (builtIns.has(name) || Object.hasOwn(functions, name)) {
    refuse(context, node, `${quote(name)} is a function; call it as ${name}(x).`);
  }
  refuse(context, node, `Unknown name ${quote(name)}. ${suggest(name, [...Object.keys(scope), 'pi'])}`);
}

function deferred(context: Context, node: Syntax): FormulaArgument {
  return {
    ...namesIn(node),
    text: context.text.slice(node.from, node.to).trim(),
    evaluate: (scope) => build({ ...context, scope: { ...context.scope, ...scope } }, node),
  };
}

/** Nobody needs two plain numbers in max(S - 4,500, 0), so one of them is the rest of the number before it. */
function refuseSplitNumber(context: Context, { arguments: args }: Node<'CallExpression'>): void {
  const numbers = args.filter(({ type }) => type === 'Literal').length;
  if (numbers < 2 || numbers === args.length) return;
  const rest = args.slice(1).find(({ from }) => /^\d,\d/.test(context.text.slice(from! - 2, from! + 1)));
  if (rest) throw splitNumberAt(context, rest.from! - 1);
}

function call(context: Context, node: Node<'CallExpression'>): Expr {
  if (node.callee.type === 'MemberExpression' && !node.callee.computed) {
    refuse(context, node, 'Call a function by its name alone, as in exp(x).');
  }
  if (node.callee.type !== 'Identifier') refuse(context, node, 'Write * to multiply by a bracket.');
  const { name } = node.callee;
  const { functions, scope } = context;
  if (Object.hasOwn(functions, name)) {
    const args = node.arguments.map((arg) => deferred(context, arg));
    return locating(context, node.from!, () => functions[name](...args));
  }
  if (/^(?:if|where)$/i.test(name)) refuse(context, node, 'Write a choice as condition ? a : b.');
  const builtIn = builtIns.get(name);
  if (!builtIn) {
    const known = [...Object.keys(functions), ...builtIns.keys()];
    const problem = Object.hasOwn(scope, name)
      ? `${quote(name)} is not a function. Write ${name} * (…) to multiply or ${name}[…] to index.`
      : `Unknown function ${quote(name)}. ${suggest(synonyms.get(name) ?? name, known)}`;
    refuse(context, node, problem);
  }
  const given = node.arguments.length;
  if (builtIn.arity ? given !== builtIn.arity : given === 0) {
    const wanted = builtIn.arity === 1 ? '1 argument' : `${builtIn.arity ?? '1 or more'} arguments`;
    refuse(context, node, `${name} takes ${wanted}, got ${given}.`);
  }
  if (name === 'max' || name === 'min') refuseSplitNumber(context, node);
  const args = node.arguments.map((arg) => build(context, arg));
  return locating(context, node.from!, () => builtIn.apply(...args));
}

/** jsep leaves the operator's position with the first operand to its right. */
function operatorOffset(node: Node<'BinaryExpression'>): number {
  let first = node.right;
  while (first.operatorAt === undefined && first.type === 'BinaryExpression') first = first.left;
  return first.operatorAt!;
}

/** A long sum is a deep tree that leans left, so walk that side without recursion. */
function binary(context: Context, root: Node<'BinaryExpression'>): Expr {
  const chain: Node<'BinaryExpression'>[] = [];
  let first: Syntax = root;
  for (; first.type === 'BinaryExpression'; first = first.left) chain.push(first);
  const isComparison = (node: Syntax): boolean =>
    node.type === 'BinaryExpression' && !node.bracketed && comparisons.has(node.operator);
  return chain.reduceRight(
    (left, node) => {
      const offset = operatorOffset(node);
      const comparison = comparisons.get(node.operator);
      const apply = comparison ?? binaryOperators.get(node.operator);
      if (!apply) {
        const known = [...binaryOperators.keys(), '< <= > >= == !='].join(' ');
        throw faultAt(context, offset, `Unknown operator ${quote(node.operator)}. Choose from ${known}`);
      }
      if (comparison && (isComparison(node.left) || isComparison(node.right))) {
        throw faultAt(context, offset, 'Comparisons do not chain; write a < b && b < c.');
      }
      const right = build(context, node.right);
      return locating(context, offset, () => apply(left, right));
    },
    build(context, first),
  );
}

function member(context: Context, node: Node<'MemberExpression'>): Expr {
  if (!node.computed) refuse(context, node, 'Names cannot contain "."; index a vector as x[0].');
  if (node.object.type === 'MemberExpression') {
    refuse(context, node, 'A matrix is one vector, row by row; write x[i * columns + j].');
  }
  const [vector, index] = [build(context, node.object), build(context, node.property)];
  return locating(context, node.property.from!, () => element(vector, index));
}

export function build(context: Context, node: Syntax): Expr {
  const applying = (apply: (...args: Expr[]) => Expr, ...operands: Syntax[]): Expr => {
    const args = operands.map((operand) => build(context, operand));
    return locating(context, node.from!, () => apply(...args));
  };
  switch (node.type) {
    case 'Literal':
      if (typeof node.value === 'number' || typeof node.value === 'boolean') return constant(node.value);
      return refuse(context, node, `Expected a number or a name, got ${quote(node.value)}.`);
    case 'Identifier':
      return variable(context, node);
    case 'ThisExpression':
      return variable(context, { ...node, type: 'Identifier', name: 'this' });
    case 'UnaryExpression': {
      const apply = unaryOperators.get(node.operator);
      if (!apply) refuse(context, node, `Unknown operator ${quote(node.operator)}.`);
      return applying(apply, node.argument);
    }
    case 'BinaryExpression':
      return binary(context, node);
    case 'ConditionalExpression':
      return applying(select, node.test, node.consequent, node.alternate);
    case 'CallExpression':
      return call(context, node);
    case 'MemberExpression':
      return member(context, node);
    case 'ArrayExpression':
      if (node.elements.length === 0 || node.elements.includes(null)) {
        refuse(context, node, 'This vector lacks an element.');
      }
      return applying(concat, ...(node.elements as Syntax[]));
  }
}
