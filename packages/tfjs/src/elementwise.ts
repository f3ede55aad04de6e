import { column, defineKernel, runSync, SCALAR, type Expr, type Kernel } from '@kolmo/kernel';
import {
  bitFunction,
  isPrimitive,
  scalarFunction,
  type FunctionOp,
  type PrimitiveOp,
} from '@kolmo/kernel/target';
import { Host, isSummed, Pieces, Summed, type Flat, type Forms, type Tensor, type Value } from './values.js';

type Op = PrimitiveOp | FunctionOp;

/** TensorFlow.js's names for the operations that it has. */
// oxfmt-ignore
const NAMES = {
  add: 'add', sub: 'sub', mul: 'mul', div: 'div', neg: 'neg', abs: 'abs', sqrt: 'sqrt', floor: 'floor',
  min: 'minimum', max: 'maximum', lt: 'less', le: 'lessEqual', eq: 'equal',
  and: 'logicalAnd', or: 'logicalOr', not: 'logicalNot', select: 'where',
  exp: 'exp', expm1: 'expm1', log: 'log', coarseLog: 'log', log1p: 'log1p', pow: 'pow',
  sin: 'sin', cos: 'cos', atan2: 'atan2', tanh: 'tanh', erf: 'erf',
} as const satisfies Partial<Record<Op, string>>;

export function elementwise(
  forms: Forms,
  node: Pick<Expr, 'op' | 'type' | 'value'>,
  args: readonly Value[],
): Value {
  const [first, second] = args;
  if (node.op === 'select' && first instanceof Host && first.data.length === 1)
    return args[first.data[0] ? 1 : 2];
  const rows = (): Flat =>
    computed(
      forms,
      node,
      args.map((arg) => forms.flat(arg)),
    );
  if (!args.some(isSummed)) return rows();

  // Sums over the rows pass through linear operations.
  const isShared = (value: Value): boolean =>
    !(value instanceof Pieces || value instanceof Summed) && value.shape[0] === 1;
  const isScaling =
    (node.op === 'mul' && isShared(first)) || (['mul', 'div'].includes(node.op) && isShared(second));
  if (!isScaling && !['add', 'sub', 'neg'].includes(node.op)) return rows();
  const totals = args.map((arg) => (isScaling && isShared(arg) ? forms.tensor(arg) : forms.total(arg)));
  return new Summed(forms.tensor(computed(forms, node, totals)), rows);
}

function computed(
  forms: Forms,
  { op, type, value }: Pick<Expr, 'op' | 'type' | 'value'>,
  args: readonly Flat[],
): Flat {
  const { tf } = forms;
  const isForHost = type === 'int' || (isPrimitive(op) && args.every((arg) => arg instanceof Host));
  if (!isForHost && op === 'toReal') return tf.cast(forms.tensor(args[0]), 'float32');
  if (!isForHost && op in NAMES) {
    const apply = tf[NAMES[op as keyof typeof NAMES]] as (...operands: Tensor[]) => Tensor;
    return apply(...args.map((arg) => forms.tensor(arg)));
  }
  const hosts = args.map((arg) => forms.host(arg));
  if (!isPrimitive(op)) return byKernel(op as FunctionOp, hosts[0]);
  const apply = scalarFunction(op, type) ?? bitFunction(op, 'float32');
  const shape = [0, 1].map((axis) => Math.max(...hosts.map((host) => host.shape[axis])));
  const [a, b, c] = hosts;
  return Host.of(type, shape, (row, k) =>
    apply(a.at(row, k), b ? b.at(row, k) : value!, c ? c.at(row, k) : 0),
  );
}

const kernels = /* @__PURE__ */ new Map<FunctionOp, Kernel<'y'>>();

/** The normal distribution's functions, whose tails 1 + erf(x) would lose. */
function byKernel(op: FunctionOp, { shape, data }: Host): Host {
  if (!kernels.has(op))
    kernels.set(
      op,
      defineKernel({ outputs: { y: { op, type: 'real', length: SCALAR, args: [column('x')] } } }),
    );
  const { outputs } = runSync(
    kernels.get(op)!,
    { rows: data.length, columns: { x: data } },
    { precision: 'float32' },
  );
  return new Host('real', shape, outputs.y);
}
