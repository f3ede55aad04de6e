// Prints a tiled program as a WebAssembly module.
import { literal } from '../lowering/emitter.js';
import { flatten, variablesRead } from '../lowering/program.js';
import type { Assignment, Buffer, Operand, Statement, Variable } from '../lowering/program.js';
import type { TiledProgram } from '../lowering/tiling.js';
import { control, encodeModule, i32, local, v128, type Code } from './wasm-binary.js';
import type { WasmLayout } from './wasm-host.js';
import {
  ACTIVE,
  DATA,
  increase,
  LANE,
  LANE_4,
  LANE_8,
  PADDED_ROWS,
  ROWS,
  TILE_START,
} from './wasm-locals.js';
import { WasmMemory } from './wasm-memory.js';
import { WasmProducts } from './wasm-products.js';
import { GROUP, WasmValues } from './wasm-values.js';

/** Room at address 0 for this many bytes of constants for each statement is never short. */
const CONSTANT_BYTES = 48;

/** Each sum of a block that can absorb a product, which nothing else then reads, with that product. */
function fusedProducts(
  body: readonly Statement[],
  reads: ReadonlyMap<Variable, number>,
): Map<Statement, Assignment> {
  const pending = new Map<Operand, Assignment>();
  const fused = new Map<Statement, Assignment>();
  for (const statement of body) {
    if ('body' in statement) pending.clear();
    if (!('target' in statement)) continue;
    if (statement.target.mutable)
      for (const [key, { args }] of pending) if (args.includes(statement.target)) pending.delete(key);
    if (statement.kind === 'load' || statement.target.type !== 'real') continue;
    if (statement.op === 'mul' && reads.get(statement.target) === 1) pending.set(statement.target, statement);
    const product = pending.get(statement.args[1]) ?? pending.get(statement.args[0]);
    if (product && (statement.op === 'add' || statement.op === 'sub')) fused.set(statement, product);
  }
  return fused;
}

const lanes = (body: Code): Code =>
  local.set(LANE, i32.const(0)) +
  control.loop(
    local.set(LANE_4, i32.shl(local.get(LANE), i32.const(2))) +
      local.set(LANE_8, i32.shl(local.get(LANE), i32.const(3))) +
      body +
      increase(LANE, GROUP) +
      control.br_if(0, i32.lt_s(local.get(LANE), local.get(ACTIVE))),
  );

/** With `relaxed`, it uses the fused multiply-add of relaxed SIMD. */
export function printWasm(
  program: TiledProgram,
  relaxed: boolean,
): { bytes: Uint8Array<ArrayBuffer>; layout: WasmLayout } {
  const { tile, sumLanes, columns, outputs, sums } = program;
  // Engines new enough for relaxed SIMD rebuild a v128.const on every use, but load one cheaply.
  const values = new WasmValues(program.precision, relaxed);
  const { locals, real } = values;
  const fusable = relaxed ? flatten([...program.setup, ...program.body]) : [];
  const memory = new WasmMemory(program, values, Math.ceil((fusable.length * CONSTANT_BYTES) / 64) * 64);
  const products = new WasmProducts(values, tile, relaxed);
  const reads = new Map<Variable, number>();
  for (const statement of fusable)
    for (const read of variablesRead(statement)) reads.set(read, (reads.get(read) ?? 0) + 1);

  function fusedSum({ op, args }: Assignment, product: Assignment, part: number): Code {
    const isSecond = args[1] === product.target;
    const [a, b] = [values.vector(product.args[0], part), values.vector(product.args[1], part)];
    const other = values.vector(args[isSecond ? 0 : 1], part);
    if (op === 'add') return real.relaxed_madd(a, b, other);
    return isSecond ? real.relaxed_nmadd(a, b, other) : real.relaxed_madd(a, b, real.neg(other));
  }

  function block(body: readonly Statement[], later: readonly Statement[] = []): Code {
    const fused = fusedProducts(relaxed ? body : [], reads);
    const absorbed = new Set<Statement>(fused.values());
    const line = (statement: Statement): Code => {
      if (statement.kind !== 'set') return print(statement);
      const product = fused.get(statement);
      let code = '';
      for (const part of values.parts(statement.target)) {
        const value = product ? fusedSum(statement, product, part) : values.operation(statement, part);
        code += local.set(locals.of(statement.target, part), value);
      }
      return code;
    };
    const printed = body.filter((statement) => !absorbed.has(statement));
    return locals.printBlock(printed, line, fused, later);
  }

  const startOf = (buffer: Buffer): Code => i32.const(memory.startOf(buffer));

  function print(statement: Exclude<Statement, Assignment>): Code {
    switch (statement.kind) {
      case 'lanes':
        return lanes(block(statement.body));
      case 'for': {
        const index = locals.of(statement.index, 0);
        const test = control.br_if(1, i32.ge_s(local.get(index), values.scalar(statement.count)));
        const step = test + block(statement.body) + increase(index, 1) + control.br(0);
        return local.set(index, i32.const(0)) + control.block(control.loop(step));
      }
      // It stands directly in its loop, so the way out is one level up.
      case 'exitUnless': {
        const { condition, from } = statement;
        const any = values.parts(condition).map((k) => v128.any_true(values.vector(condition, k)));
        if (!from) return control.br_if(1, i32.eqz(any[0]));
        const target = condition as Variable;
        const read = memory.load({ kind: 'load', target, buffer: from, position: literal(0) });
        return control.block(
          lanes(read + any.map((test) => control.br_if(1, test)).join('')) + control.br(2),
        );
      }
      case 'product': {
        const { matrix, vector, result } = statement;
        return products.product(statement, memory.locate(matrix).pointer(), startOf(vector), startOf(result));
      }
      case 'outerSum': {
        const { left, right, transposed, position } = statement;
        const first = i32.add(i32.const(memory.sumStart), i32.shl(values.scalar(position), i32.const(3)));
        return products.outerSum(statement, startOf(left), startOf(right), startOf(transposed), first);
      }
      case 'load':
        return memory.load(statement);
      case 'store':
        return memory.store(statement);
    }
  }

  // Columns and outputs follow one another from DATA on, each padded to PADDED_ROWS rows.
  const pointers = [...memory.pointers.column, ...memory.pointers.output];
  const rowBytes = [...columns, ...outputs].map((size) => 8 * size);
  const place = (pointer: number, k: number): Code =>
    local.set(pointer, local.get(DATA)) +
    local.set(DATA, i32.add(local.get(DATA), i32.mul(local.get(PADDED_ROWS), i32.const(rowBytes[k]))));
  const [active, tileRows] = [local.get(ACTIVE), i32.const(tile)];
  const body =
    pointers.map(place).join('') +
    block(program.setup, program.body) +
    control.loop(
      local.set(ACTIVE, i32.sub(local.get(ROWS), local.get(TILE_START))) +
        local.set(ACTIVE, control.select(active, tileRows, i32.lt_s(active, tileRows))) +
        block(program.body) +
        pointers.map((pointer, k) => increase(pointer, rowBytes[k] * tile)).join('') +
        increase(TILE_START, tile) +
        control.br_if(0, i32.lt_s(local.get(TILE_START), local.get(ROWS))),
    );
  const { sumStart, parameterStart } = memory;
  const constants = new Int32Array(values.constants);
  return {
    bytes: encodeModule([...products.functions, { locals: locals.declared, body }]),
    layout: { sumLanes, group: GROUP, columns, outputs, sums, sumStart, parameterStart, constants },
  };
}
