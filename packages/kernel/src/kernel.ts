import { InputError } from './errors.js';
import { toReal } from './graph/arithmetic.js';
import { checkGraph } from './graph/check.js';
import type { Expr, Value } from './graph/node.js';
import { Scopes } from './graph/scopes.js';
import { simplify } from './graph/simplify.js';
import { postorder } from './graph/walk.js';

const KERNEL_VERSION = 1;

/** A node as data. `args` are positions of earlier nodes; a value that JSON lacks is spelled as text. */
export interface NodeData extends Omit<Expr, 'args' | 'value'> {
  readonly args: readonly number[];
  readonly value?: number | string;
}

/** Formulas ready to run on many rows. Plain data: it survives JSON and `postMessage`. */
export interface Kernel<Output extends string = string, Sum extends string = string> {
  readonly version: number;
  readonly nodes: readonly NodeData[];
  readonly outputs: Readonly<Record<Output, number>>;
  readonly sums: Readonly<Record<Sum, number>>;
}

export interface KernelFormulas<Output extends string, Sum extends string> {
  /** Returned for every row. */
  readonly outputs?: Readonly<Record<Output, Value>>;
  /** Added up over the rows in float64, in an order that does not depend on the threads. */
  readonly sums?: Readonly<Record<Sum, Value>>;
}

function encodeValue(value: number | undefined): number | string | undefined {
  if (Object.is(value, -0)) return '-0';
  return value === undefined || Number.isFinite(value) ? value : String(value);
}

/** Compiled code is cached by the returned object, so keep it to run it again. */
export function defineKernel<Output extends string = never, Sum extends string = never>(
  formulas: KernelFormulas<Output, Sum>,
): Kernel<Output, Sum> {
  const outputs = Object.entries<Value>(formulas.outputs ?? {});
  const sums = Object.entries<Value>(formulas.sums ?? {});
  const roots = simplify([...outputs, ...sums].map(([, formula]) => toReal(formula)));
  const scopes = new Scopes();
  if (roots.some((root) => scopes.openIndices(root).length > 0)) {
    throw new InputError("A loop's state or index is used outside that loop; use what the loop returns.");
  }
  const order = postorder(roots);
  const ids = new Map(order.map((node, id) => [node, id]));
  const named = (entries: [string, Value][], offset: number): Record<string, number> =>
    Object.fromEntries(entries.map(([name], k) => [name, ids.get(roots[offset + k])!]));
  return {
    version: KERNEL_VERSION,
    nodes: order.map(({ op, type, length, args, value, name }) => ({
      op,
      type,
      length,
      args: args.map((arg) => ids.get(arg)!),
      ...(value !== undefined && { value: encodeValue(value) }),
      ...(name !== undefined && { name }),
    })),
    outputs: named(outputs, 0) as Record<Output, number>,
    sums: named(sums, outputs.length) as Record<Sum, number>,
  };
}

/** The graph of a kernel, in the order of its `outputs` and `sums`. Refuses data that no builder made. */
export function kernelGraph(kernel: Kernel): { outputs: Expr[]; sums: Expr[] } {
  if (kernel.version !== KERNEL_VERSION) {
    throw new InputError(
      `This kernel has format version ${kernel.version}; only ${KERNEL_VERSION} is supported.`,
    );
  }
  const isListed = Array.isArray(kernel.nodes) && kernel.nodes.every((node) => Array.isArray(node?.args));
  if (!isListed || !kernel.outputs || !kernel.sums)
    throw new InputError('This kernel is damaged: it lacks its nodes, outputs or sums.');
  const nodes: Expr[] = [];
  const find = (id: number): Expr => {
    if (Number.isInteger(id) && nodes[id]) return nodes[id];
    throw new InputError(`This kernel is damaged: it refers to a missing node ${id}.`);
  };
  for (const { op, type, length, args, value, name } of kernel.nodes) {
    nodes.push({
      op,
      type,
      length,
      args: args.map(find),
      value: value === undefined ? value : Number(value),
      name,
    });
  }
  checkGraph(nodes);
  return { outputs: Object.values(kernel.outputs).map(find), sums: Object.values(kernel.sums).map(find) };
}
