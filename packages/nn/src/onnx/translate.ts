// A formula of one row as ONNX operators on tables of rows. Whatever does not depend on the row becomes a tensor.
import { defineKernel, runSync, type Call, type Expr, type Precision } from '@kolmo/kernel';
import { postorder } from '@kolmo/kernel';
import { InputError } from '@kolmo/kernel/errors';
import * as proto from './messages.js';

// oxfmt-ignore
const OPERATORS: Partial<Record<Expr['op'], string>> = {
  add: 'Add', sub: 'Sub', mul: 'Mul', div: 'Div', neg: 'Neg', abs: 'Abs', sqrt: 'Sqrt', floor: 'Floor', round: 'Round',
  min: 'Min', max: 'Max', lt: 'Less', le: 'LessOrEqual', eq: 'Equal', and: 'And', or: 'Or', not: 'Not', select: 'Where',
  exp: 'Exp', log: 'Log', pow: 'Pow', sin: 'Sin', cos: 'Cos', tanh: 'Tanh', erf: 'Erf', stopGradient: 'Identity',
};

export const [INPUT, OUTPUT] = ['input', 'output'];

export class Translation {
  readonly nodes: Uint8Array[] = [];
  readonly tensors: Uint8Array[] = [];
  readonly #names = new Map<Expr, string>();
  readonly #varying = new Set<Expr>();
  readonly #constants: Map<Expr, Float64Array>;
  #rowsShape: string | undefined;

  /** `root` has one column, which is the model's input. */
  constructor(
    root: Expr,
    parameters: Call['parameters'],
    private readonly precision: Precision,
  ) {
    const order = postorder([root]);
    const varying = this.#varying;
    for (const node of order)
      if (node.op === 'column' || node.args.some((arg) => varying.has(arg))) varying.add(node);
    if (order.some(({ op }) => op === 'loop')) refuse('a loop');
    const fixed = [...new Set([root, ...[...varying].flatMap(({ args }) => args)])].filter(
      (node) => !varying.has(node),
    );
    const kernel = defineKernel({ outputs: Object.fromEntries(fixed.entries()) });
    const { outputs } = runSync(kernel, { rows: 1, parameters }, { device: 'js' });
    this.#constants = new Map(fixed.map((node, k) => [node, outputs[k]]));
    for (const node of varying) this.#names.set(node, this.#translate(node));
    this.nodes.push(proto.node('Identity', [this.#onAllRows(root)], OUTPUT, {}));
  }

  #translate(node: Expr): string {
    const { op, args, length } = node;
    const [first, second, third] = args;
    const name = (arg: Expr): string => this.#name(arg);
    if (node.type === 'int') refuse('integers that depend on the input');
    if (OPERATORS[op]) return this.#emit(OPERATORS[op], args.map(name));
    switch (op) {
      case 'column':
        return INPUT;
      case 'toReal':
        return this.#emit('Cast', [name(first)], { to: proto.DATA_TYPES[this.precision] });
      case 'expm1':
        return this.#emit('Sub', [this.#emit('Exp', [name(first)]), this.#number(1)]);
      case 'log1p':
        return this.#emit('Log', [this.#emit('Add', [name(first), this.#number(1)])]);
      case 'normalCdf': {
        const erf = this.#emit('Erf', [this.#emit('Mul', [name(first), this.#number(Math.SQRT1_2)])]);
        return this.#emit('Mul', [this.#emit('Add', [erf, this.#number(1)]), this.#number(0.5)]);
      }
      case 'broadcast':
        return this.#emit('Expand', [name(first), this.#integers([1, length])]);
      case 'stack':
        return this.#joined(args);
      case 'sum':
        return this.#emit('ReduceSum', [name(first), this.#integers([1])]);
      case 'gather':
        return this.#emit('Gather', [name(first), this.#integers(this.#positions(second, first))], {
          axis: 1,
        });
      case 'scatter': {
        const sources = Array.from({ length }, (_, k) => k);
        this.#positions(second, first).forEach((position, k) => (sources[position] = length + k));
        return this.#emit('Gather', [this.#joined([first, third]), this.#integers(sources)], { axis: 1 });
      }
      case 'matVec':
      case 'vecMat': {
        if (node.value === 1) refuse('a triangular matrix');
        const shape = op === 'matVec' ? [length, second.length] : [second.length, length];
        if (this.#varying.has(first)) return this.#productByRow(node, shape);
        const matrix = this.#tensor(this.precision, shape, this.#constants.get(first)!);
        return this.#emit('Gemm', [name(second), matrix], { transB: +(op === 'matVec') });
      }
      default:
        return refuse(op);
    }
  }

  /** Each row has a matrix of its own. */
  #productByRow({ op, args: [matrix, vector], length }: Expr, shape: readonly number[]): string {
    const shaped = (name: string, ...sizes: number[]): string =>
      this.#emit('Reshape', [name, this.#integers([-1, ...sizes])]);
    const matrices = shaped(this.#name(matrix), ...shape);
    const factors =
      op === 'matVec'
        ? [matrices, shaped(this.#name(vector), vector.length, 1)]
        : [shaped(this.#name(vector), 1, vector.length), matrices];
    return shaped(this.#emit('MatMul', factors), length);
  }

  #name(node: Expr): string {
    if (!this.#names.has(node)) {
      const values = this.#constants.get(node)!;
      this.#names.set(
        node,
        this.#tensor(node.type === 'bool' ? 'bool' : this.precision, [1, values.length], values),
      );
    }
    return this.#names.get(node)!;
  }

  #onAllRows(node: Expr): string {
    if (this.#varying.has(node)) return this.#name(node);
    this.#rowsShape ??= this.#emit('Shape', [
      this.#emit('Gather', [INPUT, this.#integers([0])], { axis: 1 }),
    ]);
    return this.#emit('Expand', [this.#name(node), this.#rowsShape]);
  }

  #joined(parts: readonly Expr[]): string {
    return this.#emit(
      'Concat',
      parts.map((part) => this.#onAllRows(part)),
      { axis: 1 },
    );
  }

  #positions(node: Expr, { length }: Expr): number[] {
    return Array.from(this.#constants.get(node)!, (position) => Math.min(position >>> 0, length - 1));
  }

  #number(value: number): string {
    return this.#tensor(this.precision, [], [value]);
  }

  #integers(values: readonly number[]): string {
    return this.#tensor('int64', [values.length], values);
  }

  #tensor(type: proto.DataType, shape: readonly number[], values: ArrayLike<number>): string {
    const name = `tensor${this.tensors.length}`;
    this.tensors.push(proto.tensor(name, type, shape, values));
    return name;
  }

  #emit(op: string, inputs: readonly string[], attributes: Record<string, number> = {}): string {
    const name = `value${this.nodes.length}`;
    this.nodes.push(proto.node(op, inputs, name, attributes));
    return name;
  }
}

function refuse(what: string): never {
  throw new InputError(`This model needs ${what}, which the ONNX export does not cover.`, { field: 'model' });
}
