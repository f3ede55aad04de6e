import { InputError } from '../errors.js';
import { expandFunction } from '../functions/expand.js';
import { isFunction, type Expr, type Precision } from '../graph/node.js';
import { expandOuter } from '../graph/outer.js';
import { Scopes } from '../graph/scopes.js';
import { simplify } from '../graph/simplify.js';
import { rewrite } from '../graph/walk.js';
import { kernelGraph, type Kernel } from '../kernel.js';
import { Emitter, type Region } from './emitter.js';
import { Frame, type Machine } from './frame.js';
import type { Buffer, Program } from './program.js';
import { withRunningSums } from './running-sums.js';
import { emitNodes } from './schedule.js';
import { signatureOf } from './signature.js';
import { withViews } from './slices.js';
import { emitSum } from './sums.js';
import { splitByRow, varyingNodes } from './varying.js';

/** WebAssembly engines refuse a function much larger than this, and C compilers take minutes over it. */
const MAX_OPERATIONS = 150_000;

function toPrimitives(roots: readonly Expr[], precision: Precision): Expr[] {
  let operations = 0;
  const expand = (node: Expr): Expr => {
    if (node.op !== 'constant' && ++operations > MAX_OPERATIONS) {
      throw new InputError(
        `This formula is too large: it has over ${MAX_OPERATIONS} operations once its functions are written out. ` +
          'Vectors and loops keep it small at any length.',
      );
    }
    if (node.op === 'stopGradient') return node.args[0];
    if (node.op === 'outer') return expandOuter(node);
    if (!isFunction(node.op)) return node;
    return rewrite([expandFunction(node.op, node.args, precision)], expand, node.args)[0];
  };
  return rewrite(roots, expand);
}

function external(space: Buffer['space'], id: number, length: number): Region {
  return { buffer: { space, id, type: 'real', length, varying: space !== 'parameter' }, offset: 0 };
}

/** Turns a kernel into statements: expands its functions, fuses its vectors and gives them memory. */
export function lower(kernel: Kernel, precision: Precision, machine: Machine = {}): Program {
  const graph = kernelGraph(kernel);
  const signature = signatureOf([...graph.outputs, ...graph.sums]);
  const narrows = machine.vectorRegisters !== undefined && precision === 'float32';
  const viewed = withViews(withRunningSums(graph.outputs, graph.sums), narrows);
  const roots = simplify(toPrimitives(viewed, precision));
  const [outputs, sums] = [roots.slice(0, graph.outputs.length), roots.slice(graph.outputs.length)];
  const sumCount = graph.sums.reduce((total, root) => total + (root.length || 1), 0);

  const emit = new Emitter();
  const scopes = new Scopes();
  const varying = varyingNodes(roots);
  const context = {
    emit,
    scopes,
    varying,
    signature,
    machine,
    sums: external('sum', 0, sumCount),
    parameters: external('parameter', 0, signature.packedSize),
  };

  const { once, perRow } = splitByRow(roots, varying, scopes);
  const readLater = [...roots, ...perRow.flatMap((node) => scopes.inputsOf(node))];
  const setupFrame = new Frame(context, undefined, once, readLater);
  const setup = emit.block(() => emitNodes(setupFrame, once));

  const frame = new Frame(context, setupFrame, perRow, roots);
  const body = emit.block(() => {
    emitNodes(frame, frame.nodes);
    outputs.forEach((root, k) => frame.copy(root, external('output', k, root.length || 1)));
    let offset = 0;
    sums.forEach((root, k) => {
      // A token stands for a sum whose parts have been added already.
      if (root.length === graph.sums[k].length)
        emitSum(frame, root, (element) => emit.offset(offset, element));
      offset += graph.sums[k].length || 1;
    });
  });

  return {
    precision,
    setup,
    body,
    variables: emit.variables,
    scratch: emit.scratch,
    columns: signature.columns.map(({ size }) => size),
    outputs: outputs.map(({ length }) => length || 1),
    sums: sumCount,
  };
}
