// Walks a kernel's graph with one tensor operation for each node, on all the rows of a batch at once.
import type { Expr, Kernel } from '@kolmo/kernel';
import { isFunction, isPrimitive, kernelGraph, loopParts, Scopes, signatureOf } from '@kolmo/kernel/target';
import type { Batch, Executable } from '@kolmo/kernel/target';
import { elementwise } from './elementwise.js';
import { gather, inside, scatter } from './indexing.js';
import { matrixProduct, outerProduct } from './products.js';
import { Forms, Host, Pieces, scalar, type Tf, type Value } from './values.js';

type Values = Map<Expr, Value>;

class Evaluation {
  /** The final states of each loop. */
  readonly #results = new Map<Expr, readonly Value[]>();

  constructor(
    private readonly forms: Forms,
    private readonly batch: Batch,
    private readonly scopes: Scopes,
    private readonly inputs: ReturnType<typeof signatureOf>['inputs'],
  ) {}

  run(nodes: readonly Expr[], values: Values): Values {
    for (const node of nodes) {
      if (node.op === 'loop') this.#results.set(node, this.#loop(node, values));
      else if (!values.has(node))
        values.set(
          node,
          this.#compute(
            node,
            node.args.map((arg) => values.get(arg)!),
          ),
        );
    }
    return values;
  }

  #loop(node: Expr, outer: Values): readonly Value[] {
    const { index, count, guard, initial, next } = loopParts(node);
    const { nodes, captures } = this.scopes.bodyOf(node);
    const [steps] = Array.from(this.forms.host(outer.get(count)!).data);
    let state = initial.map((start) => outer.get(start)!);
    for (let step = 0; step < steps; step++) {
      const values: Values = new Map(captures.map((capture) => [capture, outer.get(capture)!]));
      values.set(index, scalar('int', step));
      for (const inner of nodes)
        if (inner.op === 'state' && inner.args[0] === index) values.set(inner, state[inner.value!]);
      this.run(nodes, values);
      if (!Array.from(this.forms.host(values.get(guard)!).data).includes(1)) break;
      state = next.map((root) => values.get(root)!);
    }
    return state;
  }

  #compute(node: Expr, args: readonly Value[]): Value {
    const { forms, batch } = this;
    const { op, type, length } = node;
    const [a, b, c] = args;
    if (isPrimitive(op) || isFunction(op)) return elementwise(forms, node, args);
    switch (op) {
      case 'constant':
        return scalar(type, node.value!);
      case 'parameter':
      case 'column':
      case 'lookup':
        return this.#input(node, a);
      case 'row':
        return Host.of('int', [batch.rows, 1], (row) => batch.firstRow + row);
      case 'iota':
        return Host.of('int', [1, length], (_, k) => k);
      case 'unset':
        return scalar(type, 0);
      case 'stopGradient':
      case 'broadcast':
        return a;
      case 'stack':
        return new Pieces(args.map((value) => ({ length: 1, value })));
      case 'gather':
        return gather(forms, node, a, forms.host(b));
      case 'scatter':
      case 'scatterAdd':
        return scatter(forms, node, a, forms.host(b), c);
      case 'sum':
      case 'largest':
      case 'smallest': {
        const { sum, max: largest, min: smallest } = forms.tf;
        return { sum, largest, smallest }[op](forms.wide(a, node.args[0].length), 1, true);
      }
      case 'matVec':
      case 'vecMat':
        return matrixProduct(forms, node, a, b);
      case 'outer':
        return outerProduct(forms, node, a, b);
      case 'result':
        return this.#results.get(node.args[0])![node.value!];
      default:
        throw new Error(`The tfjs device cannot run ${op}.`);
    }
  }

  #input({ name, type, length }: Expr, positions: Value): Value {
    const { forms } = this;
    const { parameters, columns, rows } = this.batch;
    const { kind, position, size } = this.inputs.get(name!)!;
    if (kind === 'column') return forms.tf.tensor(new Float32Array(columns[position]), [rows, size]);
    if (kind === 'table') {
      const at = inside(forms.host(positions), length || 1, parameters[position + 1] + 1);
      return Host.of('real', at.shape, (row, k) => parameters[parameters[position] + at.at(row, k)]);
    }
    if (size === 1) return scalar(type, parameters[position]);
    return forms.tf.tensor(new Float32Array(parameters.subarray(position, position + size)), [1, size]);
  }
}

export function executableOf(tf: Tf, kernel: Kernel): Executable {
  const { outputs, sums } = kernelGraph(kernel);
  const scopes = new Scopes();
  const nodes = scopes.outermost([...outputs, ...sums]);
  const { inputs } = signatureOf([...outputs, ...sums]);
  return {
    run(batch, targets) {
      const totals = new Float64Array(sums.reduce((count, { length }) => count + (length || 1), 0));
      tf.tidy(() => {
        const forms = new Forms(tf, batch.rows);
        const values = new Evaluation(forms, batch, scopes, inputs).run(nodes, new Map());
        outputs.forEach((root, k) => {
          const host = forms.host(values.get(root)!);
          targets[k].set(Host.of('real', [batch.rows, root.length || 1], (row, at) => host.at(row, at)).data);
        });
        let end = 0;
        for (const root of sums) {
          totals.set(forms.wide(forms.total(values.get(root)!), root.length || 1).dataSync(), end);
          end += root.length || 1;
        }
      });
      return totals;
    },
  };
}
