// The `js` target: closures over arrays, with no `eval`, so that it runs under any content security policy.
import type { ValueType } from '../graph/node.js';
import { bitFunction, scalarFunction, type ScalarFunction } from '../graph/scalar.js';
import { isLiteral } from '../lowering/program.js';
import type { Access, Assignment, Buffer, Operand, Program, Statement } from '../lowering/program.js';
import { layOut } from '../lowering/layout.js';
import { blockByBlock, type Executable } from '../runtime/device.js';

type Lanes = Float64Array | Float32Array;
/** Returns true to leave the surrounding loop. */
type Step = () => boolean | void;

const MAX_TILE = 64;
const TILE_VALUES = 2 ** 20;

const instructions: Record<string, ScalarFunction | undefined> = {
  move: (a) => a,
  clamp: (a, b) => Math.min(a >>> 0, b >>> 0),
  min: (a, b) => (b < a ? b : a),
  max: (a, b) => (a < b ? b : a),
};

export function interpret(program: Program): Executable {
  const { precision } = program;
  const rowBytes = layOut(program, 1).bytes + 8 * program.sums;
  const tile = Math.max(1, Math.min(MAX_TILE, Math.floor((8 * TILE_VALUES) / rowBytes)));
  const allocate = (type: ValueType, length: number): Lanes =>
    type === 'real' && precision === 'float32' ? new Float32Array(length) : new Float64Array(length);
  const registers = program.variables.map(({ type, varying }) => allocate(type, varying ? tile : 1));
  const lanesOf = (x: Operand): Lanes => (isLiteral(x) ? allocate(x.type, 1).fill(x.value) : registers[x.id]);
  // A shared value has one lane, and masking a lane's number with 0 finds it.
  const maskOf = (x: Operand): number => (x.varying ? -1 : 0);

  const totals = new Float64Array(program.sums * tile);
  const memory: Record<Buffer['space'], readonly Lanes[]> = {
    scratch: program.scratch.map(({ type, length, varying }) =>
      allocate(type, length * (varying ? tile : 1)),
    ),
    sum: [totals],
    parameter: [],
    column: [],
    output: [],
  };
  let [firstRow, tileStart, active] = [0, 0, 0];

  function assignment({ target, op, args }: Assignment): Step {
    const out = lanesOf(target);
    if (op === 'active') return () => void out.fill(1);
    if (op === 'row') return () => out.forEach((_, lane) => (out[lane] = firstRow + tileStart + lane));
    const [a, b = a, c = a] = args.map(lanesOf);
    const [i, j = 0, k = 0] = args.map(maskOf);
    const count = (): number => (target.varying ? active : 1);
    // Sums and products are most of any program, and a loop of their own saves a call for each lane.
    if (target.type === 'real' && op === 'add') {
      return () => {
        for (let lane = count() - 1; lane >= 0; lane--) out[lane] = a[lane & i] + b[lane & j];
      };
    }
    if (target.type === 'real' && op === 'mul') {
      return () => {
        for (let lane = count() - 1; lane >= 0; lane--) out[lane] = a[lane & i] * b[lane & j];
      };
    }
    const primitive = op as 'add';
    const apply =
      instructions[op] ?? scalarFunction(primitive, target.type) ?? bitFunction(primitive, precision);
    return () => {
      for (let lane = count() - 1; lane >= 0; lane--)
        out[lane] = apply(a[lane & i], b[lane & j], c[lane & k]);
    };
  }

  function addressOf({ buffer, position, offset = 0 }: Access): (lane: number) => number {
    const { space, length, varying } = buffer;
    const [at, mask] = [lanesOf(position), maskOf(position)];
    if (!varying) return (lane) => offset + at[lane & mask];
    if (space === 'column' || space === 'output')
      return (lane) => (tileStart + lane) * length + offset + at[lane & mask];
    return (lane) => (offset + at[lane & mask]) * tile + lane;
  }

  function step(statement: Statement): Step {
    switch (statement.kind) {
      case 'set':
        return assignment(statement);
      case 'load': {
        const { target, buffer } = statement;
        const [out, address] = [lanesOf(target), addressOf(statement)];
        return () => {
          const source = memory[buffer.space][buffer.id];
          for (let lane = 0; lane < (target.varying ? active : 1); lane++) out[lane] = source[address(lane)];
        };
      }
      case 'store': {
        const { buffer, value } = statement;
        const [values, mask, address] = [lanesOf(value), maskOf(value), addressOf(statement)];
        return () => {
          const destination = memory[buffer.space][buffer.id];
          for (let lane = 0; lane < (buffer.varying ? active : 1); lane++) {
            if (buffer.space === 'sum') destination[address(lane)] += values[lane & mask];
            else destination[address(lane)] = values[lane & mask];
          }
        };
      }
      case 'for': {
        const [index, count, body] = [
          lanesOf(statement.index),
          lanesOf(statement.count),
          sequence(statement.body),
        ];
        return () => {
          for (index[0] = 0; index[0] < count[0] && !body();) index[0]++;
        };
      }
      case 'exitUnless': {
        const condition = lanesOf(statement.condition);
        return () => !condition.subarray(0, Math.max(active, 1)).includes(1);
      }
      default:
        throw new Error(`A ${statement.kind} statement belongs in a tiled program.`);
    }
  }

  function sequence(statements: readonly Statement[]): Step {
    const steps = statements.map(step);
    return () => steps.some((next) => next());
  }

  const [setup, body] = [sequence(program.setup), sequence(program.body)];
  return blockByBlock(program.sums, (batch, outputs, start, end, sums, at) => {
    Object.assign(memory, { parameter: [batch.parameters], column: batch.columns, output: outputs });
    firstRow = batch.firstRow;
    totals.fill(0);
    setup();
    for (tileStart = start; tileStart < end; tileStart += tile) {
      active = Math.min(tile, end - tileStart);
      body();
    }
    totals.forEach((total, k) => (sums[at + Math.floor(k / tile)] += total));
    Object.assign(memory, { parameter: [], column: [], output: [] });
  });
}
