import { InputError } from '../errors.js';
import { toReal } from '../graph/arithmetic.js';
import { constant, isConstant, type Expr, type Value } from '../graph/node.js';
import type { Flow } from './flow.js';

/** The same value as a node of its own: a derivative by it counts only the formulas built on it. */
export function independent(value: Value): Expr {
  const x = toReal(value);
  return { op: 'add', type: 'real', length: x.length, args: [x, constant(0)] };
}

export const isTable = (input: Expr): boolean => input.op === 'lookup' && input.args[0].op === 'iota';

const nameOf = ({ op, name }: Expr): string => `${op} ${name}`;

/** The nodes to differentiate by. Parameters, columns and tables match by name, the rest by identity. */
export class Inputs {
  readonly #known = new Map<Expr | string, Expr>();

  constructor(inputs: readonly Expr[], flow: Flow) {
    for (const input of inputs) {
      if (input.type !== 'real' || isConstant(input)) {
        const kind = input.type === 'real' ? 'a constant' : 'an integer or a condition';
        throw new InputError(`Cannot differentiate by ${kind}; use a parameter, a column or independent(x).`);
      }
      const named = input.op === 'parameter' || input.op === 'column' || isTable(input);
      if (!this.match(input)) this.#known.set(named ? nameOf(input) : input, input);
    }
    for (const node of [...inputs, ...flow.nodes]) {
      const input = this.match(node);
      if (input && input.length !== node.length && (node.op !== 'lookup' || inputs.includes(node))) {
        throw new InputError(`"${node.name}" is used with lengths ${input.length} and ${node.length}.`);
      }
    }
  }

  /** The input that `node` is, or reads from. */
  match(node: Expr): Expr | undefined {
    return this.#known.get(node) ?? (node.name === undefined ? undefined : this.#known.get(nameOf(node)));
  }
}
