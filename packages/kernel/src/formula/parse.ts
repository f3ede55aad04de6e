// jsep's operator tables are global, so powers, positions and strictness come from a subclass instead.
import * as jsep from 'jsep';
import { InputError } from '../errors.js';
import { quote } from '../messages.js';
import { faultAt, type Source } from './source.js';

const MAX_FORMULA_LENGTH = 20_000;
const MAX_FORMULA_DEPTH = 200;

/** jsep's nodes. An operand also has the span `from` to `to`; `operatorAt` precedes a right operand. */
export type Syntax = { from?: number; to?: number; operatorAt?: number; bracketed?: boolean } & (
  | { type: 'Literal'; value: unknown; raw: string }
  | { type: 'Identifier'; name: string }
  | { type: 'ThisExpression' }
  | { type: 'UnaryExpression'; operator: string; argument: Syntax }
  | { type: 'BinaryExpression'; operator: string; left: Syntax; right: Syntax }
  | { type: 'ConditionalExpression'; test: Syntax; consequent: Syntax; alternate: Syntax }
  | { type: 'CallExpression'; callee: Syntax; arguments: Syntax[] }
  | { type: 'MemberExpression'; computed: boolean; object: Syntax; property: Syntax }
  | { type: 'ArrayExpression'; elements: (Syntax | null)[] }
);

/** jsep exports its parser class without types. */
declare class Jsep {
  constructor(text: string);
  index: number;
  readonly expr: string;
  get char(): string;
  gobbleSpaces(): void;
  gobbleExpression(): Syntax;
  gobbleBinaryOp(): string | false;
  gobbleToken(): Syntax | false;
  gobbleGroup(): Syntax;
  throwError(message: string): never;
}

/** What a word processor or a PDF puts in place of plain characters. Each keeps its position. */
const plainCharacters = (text: string): string =>
  text.replace(/\s/g, ' ').replace(/[−–]/g, '-').replace(/[×·]/g, '*');

class Parser extends (jsep as unknown as { Jsep: typeof Jsep }).Jsep {
  readonly #source: Source;
  readonly #depth = { operand: 0, expression: 0 };
  #operatorAt = 0;

  constructor(source: Source) {
    super(plainCharacters(source.text));
    this.#source = source;
  }

  override throwError(message: string): never {
    const problem = message.startsWith('Variable names')
      ? 'Expected an operator after this number, as in 2 * x.'
      : `${message.replace(/^Expected ([)\]:])$/, 'Expected "$1"')}.`;
    throw faultAt(this.#source, this.index, problem);
  }

  #enter(kind: 'operand' | 'expression'): number {
    if (this.#depth[kind]++ > MAX_FORMULA_DEPTH) {
      this.throwError(`The formula is nested more than ${MAX_FORMULA_DEPTH} levels deep`);
    }
    this.gobbleSpaces();
    return this.index;
  }

  /** jsep reads `a b` as two expressions, and so would accept `max(a b)`. */
  override gobbleExpression(): Syntax {
    const from = this.#enter('expression');
    const node = super.gobbleExpression();
    if (this.char === '=') this.throwError('Unexpected "="; write == to compare');
    const word = /^(?:and|or)\b/i.exec(this.expr.slice(this.index, this.index + 4))?.[0];
    if (word) this.throwError(`Unexpected ${quote(word)}; write && for "and", and || for "or"`);
    if (!',:)]'.includes(this.char)) this.throwError(`Expected an operator before ${quote(this.char)}`);
    this.#depth.expression--;
    return Object.assign(node, { from: node.from ?? from, to: node.to ?? this.index });
  }

  override gobbleBinaryOp(): string | false {
    this.gobbleSpaces();
    this.#operatorAt = this.index;
    return super.gobbleBinaryOp();
  }

  /** An operand with its power. A sign reads its operand through here too, so -x^2 is -(x^2). */
  override gobbleToken(): Syntax {
    const operatorAt = this.#operatorAt;
    const from = this.#enter('operand');
    let node = super.gobbleToken();
    if (!node) this.throwError(`Expected a value ${this.char ? `before ${quote(this.char)}` : 'at the end'}`);
    node.from ??= from;
    node.to ??= this.index;
    this.gobbleSpaces();
    const power = ['^', '**'].find((symbol) => this.expr.startsWith(symbol, this.index));
    if (power) {
      this.#operatorAt = this.index;
      this.index += power.length;
      const right = this.gobbleToken();
      node = { type: 'BinaryExpression', operator: '^', left: node, right, from, to: this.index };
    }
    this.#depth.operand--;
    return Object.assign(node, { operatorAt });
  }

  override gobbleGroup(): Syntax {
    const opening = this.index++;
    const node = this.gobbleExpression();
    if (!this.char) throw faultAt(this.#source, opening, 'This bracket is never closed.');
    if (this.char !== ')') this.#refuseLeftover();
    this.index++;
    return Object.assign(node, { bracketed: true });
  }

  #refuseLeftover(): never {
    const isDecimalComma = /^\d,\d/.test(this.expr.slice(this.index - 1));
    this.throwError(`Unexpected ${quote(this.char)}${isDecimalComma ? '; write decimals with a point' : ''}`);
  }

  whole(): Syntax {
    const node = this.gobbleExpression();
    if (this.char) this.#refuseLeftover();
    return node;
  }
}

export const splitNumberAt = (source: Source, comma: number): InputError =>
  faultAt(
    source,
    comma,
    'This comma seems to be inside a number. Write decimals with a point and thousands with no separator, or else put a space after the comma.',
  );

export function parse(source: Source): Syntax {
  const { text, field } = source;
  if (typeof text !== 'string') {
    throw new InputError(`${field ?? 'formula'} must be a formula as text, got ${quote(text)}.`, { field });
  }
  if (text.length > MAX_FORMULA_LENGTH) {
    const problem = `The formula has ${text.length} characters and the limit is ${MAX_FORMULA_LENGTH}.`;
    throw faultAt(source, MAX_FORMULA_LENGTH, `${problem} Vectors and sum() keep formulas short.`);
  }
  if (text.trim() === '') throw faultAt(source, 0, 'The formula is empty.');
  const optionalChain = text.indexOf('?.');
  if (optionalChain >= 0) throw faultAt(source, optionalChain + 1, 'Put a space between "?" and ".".');
  const split = text.search(/\d,0\d/);
  if (split >= 0) throw splitNumberAt(source, split + 1);
  return new Parser(source).whole();
}

/** The names in a formula, each once, in order of appearance. Built-in ones are among them. */
export interface FormulaNames {
  readonly variables: string[];
  readonly functions: string[];
}

function childrenOf(node: Syntax): readonly (Syntax | null)[] {
  switch (node.type) {
    case 'UnaryExpression':
      return [node.argument];
    case 'BinaryExpression':
      return [node.left, node.right];
    case 'ConditionalExpression':
      return [node.test, node.consequent, node.alternate];
    case 'CallExpression':
      return node.arguments;
    case 'MemberExpression':
      return [node.object, node.property];
    case 'ArrayExpression':
      return node.elements;
    default:
      return [];
  }
}

export function namesIn(root: Syntax): FormulaNames {
  const [variables, functions] = [new Set<string>(), new Set<string>()];
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.type === 'Identifier') variables.add(node.name);
    if (node.type === 'CallExpression' && node.callee.type === 'Identifier') functions.add(node.callee.name);
    for (const child of childrenOf(node).toReversed()) if (child) pending.push(child);
  }
  return { variables: [...variables], functions: [...functions] };
}
