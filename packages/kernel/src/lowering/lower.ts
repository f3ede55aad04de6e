import { InputError } from '../errors.js';
import { expandFunction } from '../functions/expand.js';
import { isFunction, type Expr, type Precision } from '../graph/node.js';
import { Scopes } from '../graph/scopes.js';
import { simplify } from '../graph/simplify.js';
import { gather, iota } from '../graph/vectors.js';
import { rewrite } from '../graph/walk.js';
import { kernelGraph, type Kernel } from '../kernel.js';
import { Emitter, literal, type Region } from './emitter.js';
import { Frame } from './frame.js';
import type { Buffer, Program } from './program.js';
import { emitNodes } from './schedule.js';
import { signatureOf } from './signature.js';
import { splitByRow, varyingNodes } from './varying.js';

/** Parameters arrive as float64. A copy narrows a matrix once, where its product would at every use. */
function withNarrowMatrix(node: Expr): Expr {
  const [matrix, vector] = node.args;
  return matrix.op === 'parameter' ? { ...node, args: [gather(matrix, iota(matrix.length)), vector] } : node;
}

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
    if (precision === 'float32' && (node.op === 'matVec' || node.op === 'vecMat'))
      return withNarrowMatrix(node);
    if (!isFunction(node.op)) return node;
    return rewrite([expandFunction(node.op, node.args, precision)], expand, node.args)[0];
  };
  return rewrite(roots, expand);
}

function external(space: Buffer['space'], id: number, length: number, offset = 0): Region {
  return { buffer: { space, id, type: 'real', length, varying: space !== 'parameter' }, offset };
}

/** Turns a kernel into statements: expands its functions, fuses its vectors and gives them memory. */
export function lower(kernel: Kernel, precision: Precision, vectorRegisters: 16 | 32 = 16): Program {
  const graph = kernelGraph(kernel);
  const signature = signatureOf([...graph.outputs, ...graph.sums]);
  const roots = simplify(toPrimitives([...graph.outputs, ...graph.sums], precision));
  const [outputs, sums] = [roots.slice(0, graph.outputs.length), roots.slice(graph.outputs.length)];
  const sumCount = sums.reduce((total, root) => total + (root.length || 1), 0);

  const emit = new Emitter();
  const scopes = new Scopes();
  const varying = varyingNodes(roots);
  const context = {
    emit,
    scopes,
    varying,
    signature,
    // A sum takes two registers in float64, and its operands need as many again.
    sumsInRegisters: vectorRegisters / 4,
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
    for (const root of sums) {
      const total = external('sum', 0, sumCount, offset);
      emit.repeat(root.length || 1, (k) => {
        const active = emit.apply('active', 'bool');
        emit.store(
          total,
          k,
          emit.apply('select', 'real', active, frame.element(root, k), literal(0, 'real')),
        );
      });
      offset += root.length || 1;
    }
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
