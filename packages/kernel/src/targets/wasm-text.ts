// Prints a tiled program as WebAssembly text.
import { flatten, isLiteral, isScalar, variablesRead } from '../lowering/program.js';
import type {
  Access,
  Assignment,
  Buffer,
  Load,
  Operand,
  Statement,
  Store,
  Variable,
} from '../lowering/program.js';
import type { TiledProgram } from '../lowering/tiling.js';
import { GROUP, lowerHalves, upperHalf, WasmValues } from './wasm-values.js';
import type { WasmLayout } from './wasm-host.js';
import { WasmProducts } from './wasm-products.js';

/** Room at address 0 for this many bytes of constants for each statement is never short. */
const CONSTANT_BYTES = 48;

/** How to reach a buffer's element for each row of a group. */
interface Location {
  readonly size: number;
  readonly contiguous: boolean;
  /** The address of a shared element. */
  readonly pointer: () => string;
  /** An instruction on the element of one row; `lane` is for those that take one. */
  readonly access: (instruction: string, row: number, lane?: string, value?: string) => string;
}

const increase = (local: string, amount: number): string =>
  `(local.set ${local} (i32.add (local.get ${local}) (i32.const ${amount})))`;

/** With `relaxed`, it uses the fused multiply-add of relaxed SIMD. */
export function printWasm(program: TiledProgram, relaxed: boolean): { text: string; layout: WasmLayout } {
  const { tile, sumLanes } = program;
  const statements = flatten([...program.setup, ...program.body]);
  // Engines new enough for relaxed SIMD rebuild a v128.const on every use, but load one cheaply.
  const values = new WasmValues(program.precision, relaxed);
  const scratchStart = relaxed ? Math.ceil((statements.length * CONSTANT_BYTES) / 64) * 64 : 0;
  const sumStart = scratchStart + program.bytes;
  const parameterStart = sumStart + 16 * Math.ceil((program.sums * sumLanes) / 2);
  const products = new WasmProducts(values, tile, relaxed);
  const reads = new Map<Variable, number>();
  for (const read of statements.flatMap(variablesRead)) reads.set(read, (reads.get(read) ?? 0) + 1);

  function locate({ buffer, position, offset = 0 }: Access): Location {
    const { space, id, type, length } = buffer;
    const varying = space === 'sum' ? sumLanes > 1 : buffer.varying;
    const size = space === 'scratch' ? values.size(type) : 8;
    const byRow = space === 'column' || space === 'output';
    const [elementStride, rowStride] = byRow ? [8, 8 * length] : varying ? [size * tile, size] : [size, 0];
    const starts = { scratch: scratchStart + program.offsets[id], sum: sumStart, parameter: parameterStart };
    const start =
      (byRow ? 0 : starts[space]) + (offset + (isLiteral(position) ? position.value : 0)) * elementStride;
    const group = byRow
      ? `(i32.add (local.get $${space}${id}) (i32.mul (local.get $lane) (i32.const ${rowStride})))`
      : varying
        ? `(local.get $lane${size})`
        : '(i32.const 0)';
    const address = (row: number): string => {
      if (isLiteral(position)) return group;
      const at = position.varying
        ? `(i32x4.extract_lane ${row} ${values.vector(position, 0)})`
        : values.scalar(position);
      return `(i32.add ${group} (i32.mul ${at} (i32.const ${elementStride})))`;
    };
    return {
      size,
      contiguous: rowStride === size && !position.varying,
      pointer: () => `(i32.add ${address(0)} (i32.const ${start}))`,
      access: (instruction: string, row: number, lane = '', value = ''): string =>
        `(${instruction} offset=${start + row * rowStride} ${lane} ${address(row)} ${value})`,
    };
  }

  function load(statement: Load): string {
    const { target } = statement;
    const { size, contiguous, access } = locate(statement);
    const set = (value: string, part = 0): string =>
      `(local.set ${values.locals.name(target, part)} ${value})`;
    if (isScalar(target)) {
      return set(size === 4 ? access('i32.load', 0) : `(i32.trunc_sat_f64_s ${access('f64.load', 0)})`);
    }
    const narrows = size > values.size(target.type);
    if (!target.varying) {
      return set(
        narrows
          ? `(f32x4.splat (f32.demote_f64 ${access('f64.load', 0)}))`
          : access(`v128.load${8 * size}_splat`, 0),
      );
    }
    const lanes = 16 / size;
    const vectors = Array.from({ length: GROUP / lanes }, (_, part) => {
      if (contiguous) return access('v128.load', part * lanes);
      let vector = access(`v128.load${8 * size}_zero`, part * lanes);
      for (let k = 1; k < lanes; k++)
        vector = access(`v128.load${8 * size}_lane`, part * lanes + k, `${k}`, vector);
      return vector;
    });
    if (!narrows) return vectors.map(set).join('');
    const [low, high] = vectors.map((vector) => `(f32x4.demote_f64x2_zero ${vector})`);
    return set(lowerHalves(low, high));
  }

  function store(statement: Store): string {
    const { buffer, value } = statement;
    const { size, contiguous, access } = locate(statement);
    if (!buffer.varying) return access(`v128.store${8 * size}_lane`, 0, '0', values.vector(value, 0));
    const lanes = 16 / size;
    return Array.from({ length: GROUP / lanes }, (_, part) => {
      const row = part * lanes;
      let vector = values.vector(value, part);
      if (size > values.size(value.type))
        vector = `(f64x2.promote_low_f32x4 ${part ? upperHalf(vector) : vector})`;
      if (buffer.space === 'sum' && !contiguous) {
        const addLane = (k: number): string =>
          access(
            'f64.store',
            row + k,
            '',
            `(f64.add ${access('f64.load', row + k)} (f64x2.extract_lane ${k} ${vector}))`,
          );
        return addLane(0) + addLane(1);
      }
      if (buffer.space === 'sum') vector = `(f64x2.add ${access('v128.load', row)} ${vector})`;
      if (contiguous) return access('v128.store', row, '', vector);
      return Array.from({ length: lanes }, (__, k) =>
        access(`v128.store${8 * size}_lane`, row + k, `${k}`, vector),
      ).join('');
    }).join('');
  }

  /** Statements in turn. A product that only one sum reads is fused into it. */
  function block(body: readonly Statement[], done = '$done', later: readonly Statement[] = []): string {
    const pending = new Map<Operand, Assignment>();
    const fused = new Map<Statement, Assignment>();
    for (const statement of relaxed ? body : []) {
      if ('body' in statement) pending.clear();
      if (!('target' in statement)) continue;
      if (statement.target.mutable)
        for (const [key, { args }] of pending) if (args.includes(statement.target)) pending.delete(key);
      if (statement.kind === 'load' || statement.target.type !== 'real') continue;
      if (statement.op === 'mul' && reads.get(statement.target) === 1)
        pending.set(statement.target, statement);
      const product = pending.get(statement.args[1]) ?? pending.get(statement.args[0]);
      if (product && (statement.op === 'add' || statement.op === 'sub')) fused.set(statement, product);
    }
    const absorbed = new Set<Statement>(fused.values());

    function assignment(statement: Assignment, part: number): string {
      const product = fused.get(statement);
      if (!product) return values.operation(statement, part);
      const isSecond = statement.args[1] === product.target;
      const [a, b, other] = [...product.args, statement.args[isSecond ? 0 : 1]].map((x) =>
        values.vector(x, part),
      );
      if (statement.op === 'add') return `(${values.real}.relaxed_madd ${a} ${b} ${other})`;
      if (isSecond) return `(${values.real}.relaxed_nmadd ${a} ${b} ${other})`;
      return `(${values.real}.relaxed_madd ${a} ${b} (${values.real}.neg ${other}))`;
    }

    const line = (statement: Statement): string => {
      if (statement.kind !== 'set') return print(statement, done);
      const { target } = statement;
      const parts = values.parts(target);
      return parts
        .map((k) => `(local.set ${values.locals.name(target, k)} ${assignment(statement, k)})`)
        .join('');
    };
    const printed = body.filter((statement) => !absorbed.has(statement));
    return values.locals.printBlock(printed, line, fused, later).join('\n');
  }

  const startOf = ({ id }: Buffer): string => `(i32.const ${scratchStart + program.offsets[id]})`;

  const lanes = (body: string): string => `
    (local.set $lane (i32.const 0))
    (loop $lanes
      (local.set $lane4 (i32.shl (local.get $lane) (i32.const 2)))
      (local.set $lane8 (i32.shl (local.get $lane) (i32.const 3)))
      ${body}
      ${increase('$lane', GROUP)}
      (br_if $lanes (i32.lt_s (local.get $lane) (local.get $active))))`;

  /** `done` is the label that leaves the nearest loop; the assembler wants nested labels to differ. */
  function print(statement: Exclude<Statement, Assignment>, done: string): string {
    switch (statement.kind) {
      case 'lanes':
        return lanes(block(statement.body));
      case 'for': {
        const index = values.locals.name(statement.index, 0);
        const [end, again] = [`$done${statement.index.id}`, `$again${statement.index.id}`];
        return `(local.set ${index} (i32.const 0))
          (block ${end} (loop ${again}
            (br_if ${end} (i32.ge_s (local.get ${index}) ${values.scalar(statement.count)}))
            ${block(statement.body, end)}
            ${increase(index, 1)} (br ${again})))`;
      }
      case 'exitUnless': {
        const { condition, from } = statement;
        const any = values.parts(condition).map((k) => `(v128.any_true ${values.vector(condition, k)})`);
        if (!from) return `(br_if ${done} (i32.eqz ${any[0]}))`;
        const position = { value: 0, type: 'int', varying: false } as const;
        const read = load({ kind: 'load', target: condition as Variable, buffer: from, position });
        return `(block $found ${lanes(read + any.map((test) => `(br_if $found ${test})`).join(''))} (br ${done}))`;
      }
      case 'product': {
        const { matrix, vector, result } = statement;
        return products.product(statement, locate(matrix).pointer(), startOf(vector), startOf(result));
      }
      case 'outerSum': {
        const { left, right, transposed, position } = statement;
        const sums = `(i32.add (i32.const ${sumStart}) (i32.shl ${values.scalar(position)} (i32.const 3)))`;
        return products.outerSum(statement, startOf(left), startOf(right), startOf(transposed), sums);
      }
      case 'load':
        return load(statement);
      case 'store':
        return store(statement);
    }
  }

  const pointers = [
    ...program.columns.map((size, k) => ({ name: `$column${k}`, size })),
    ...program.outputs.map((size, k) => ({ name: `$output${k}`, size })),
  ];
  const [setup, body] = [block(program.setup, undefined, program.body), block(program.body)];
  // Columns and outputs follow one another from $data on, each padded to $paddedRows rows.
  const text = `(module (import "host" "memory" (memory 1))
    ${products.functions}
    (func (export "run") (param $firstRow i32) (param $rows i32) (param $data i32) (param $paddedRows i32)
      (local $tileStart i32) (local $active i32) (local $lane i32) (local $lane4 i32) (local $lane8 i32)
      ${pointers.map(({ name }) => `(local ${name} i32)`).join('')}
      ${values.locals.declarations.join('')}
      ${pointers
        .map(
          ({ name, size }) => `(local.set ${name} (local.get $data))
          (local.set $data (i32.add (local.get $data) (i32.mul (local.get $paddedRows) (i32.const ${8 * size}))))`,
        )
        .join('\n')}
      ${setup}
      (loop $tiles
        (local.set $active (i32.sub (local.get $rows) (local.get $tileStart)))
        (local.set $active (select (local.get $active) (i32.const ${tile}) (i32.lt_s (local.get $active) (i32.const ${tile}))))
        ${body}
        ${pointers.map(({ name, size }) => increase(name, 8 * size * tile)).join('')}
        ${increase('$tileStart', tile)}
        (br_if $tiles (i32.lt_s (local.get $tileStart) (local.get $rows))))))`;
  const { columns, outputs, sums } = program;
  const constants = new Int32Array(values.constants);
  return {
    text,
    layout: { sumLanes, group: GROUP, columns, outputs, sums, sumStart, parameterStart, constants },
  };
}
