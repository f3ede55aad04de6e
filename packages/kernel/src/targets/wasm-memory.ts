// Where a program's buffers lie in WebAssembly's memory, and the loads and stores that reach them.
import { isLiteral, isScalar, type Access, type Buffer, type Load, type Store } from '../lowering/program.js';
import type { TiledProgram } from '../lowering/tiling.js';
import { f32, f32x4, f64, f64x2, i32, i32x4, local, v128 } from './wasm-binary.js';
import type { Code, MemoryAccess } from './wasm-binary.js';
import { LANE, LANE_4, LANE_8 } from './wasm-locals.js';
import { GROUP, lowerHalves, upperHalf, type WasmValues } from './wasm-values.js';

/** How to reach a buffer's element for each row of a group. */
interface Location {
  readonly size: 4 | 8;
  readonly contiguous: boolean;
  /** The address of a shared element. */
  readonly pointer: () => Code;
  /** An instruction on the element of one row. */
  readonly access: (instruction: MemoryAccess, row: number, value?: Code, lane?: number) => Code;
}

/** Constants come first, then scratch buffers, sums and parameters. The host puts a block's rows after those. */
export class WasmMemory {
  readonly sumStart: number;
  readonly parameterStart: number;
  /** The locals that point to the tile's first row. */
  readonly pointers: Record<'column' | 'output', readonly number[]>;

  constructor(
    private readonly program: TiledProgram,
    private readonly values: WasmValues,
    private readonly scratchStart: number,
  ) {
    this.sumStart = scratchStart + program.bytes;
    this.parameterStart = this.sumStart + 16 * Math.ceil((program.sums * program.sumLanes) / 2);
    const pointer = (): number => values.locals.take('i32');
    this.pointers = { column: program.columns.map(pointer), output: program.outputs.map(pointer) };
  }

  startOf({ space, id }: Buffer): number {
    if (space === 'scratch') return this.scratchStart + this.program.offsets[id];
    return space === 'sum' ? this.sumStart : space === 'parameter' ? this.parameterStart : 0;
  }

  locate({ buffer, position, offset = 0 }: Access): Location {
    const { values, program } = this;
    const { space } = buffer;
    const size = space === 'scratch' ? values.size(buffer.type) : 8;
    let elementStride: number = size;
    let rowStride = 0;
    let group = i32.const(0);
    if (space === 'column' || space === 'output') {
      rowStride = 8 * buffer.length;
      const tile = local.get(this.pointers[space][buffer.id]);
      group = i32.add(tile, i32.mul(local.get(LANE), i32.const(rowStride)));
    } else if (space === 'sum' ? program.sumLanes > 1 : buffer.varying) {
      elementStride = size * program.tile;
      rowStride = size;
      group = local.get(size === 4 ? LANE_4 : LANE_8);
    }
    const start =
      this.startOf(buffer) + (offset + (isLiteral(position) ? position.value : 0)) * elementStride;
    const address = (row: number): Code => {
      if (isLiteral(position)) return group;
      const at = position.varying
        ? i32x4.extract_lane(values.vector(position, 0), row)
        : values.scalar(position);
      return i32.add(group, i32.mul(at, i32.const(elementStride)));
    };
    return {
      size,
      contiguous: rowStride === size && !position.varying,
      pointer: () => i32.add(address(0), i32.const(start)),
      access: (instruction, row, value, lane) =>
        instruction(address(row), start + row * rowStride, value, lane),
    };
  }

  load(statement: Load): Code {
    const { target } = statement;
    const { size, contiguous, access } = this.locate(statement);
    const set = (value: Code, part = 0): Code => local.set(this.values.locals.of(target, part), value);
    if (isScalar(target))
      return set(size === 4 ? access(i32.load, 0) : i32.trunc_sat_f64_s(access(f64.load, 0)));
    const narrows = size > this.values.size(target.type);
    if (!target.varying)
      return set(
        narrows ? f32x4.splat(f32.demote_f64(access(f64.load, 0))) : access(v128.load_splat[size], 0),
      );
    const vectorFrom = (row: number): Code => {
      if (contiguous) return access(v128.load, row);
      let vector = access(v128.load_zero[size], row);
      for (let k = 1; k < 16 / size; k++) vector = access(v128.load_lane[size], row + k, vector, k);
      return vector;
    };
    if (size === 4) return set(vectorFrom(0));
    if (!narrows) return set(vectorFrom(0)) + set(vectorFrom(2), 1);
    return set(lowerHalves(f32x4.demote_f64x2_zero(vectorFrom(0)), f32x4.demote_f64x2_zero(vectorFrom(2))));
  }

  store(statement: Store): Code {
    const { values } = this;
    const { buffer, value } = statement;
    const { size, contiguous, access } = this.locate(statement);
    if (!buffer.varying) return access(v128.store_lane[size], 0, values.vector(value, 0), 0);
    const adds = buffer.space === 'sum';
    const lanes = 16 / size;
    let code = '';
    for (let row = 0; row < GROUP; row += lanes) {
      let vector = values.vector(value, row / lanes);
      if (size > values.size(value.type)) vector = f64x2.promote_low_f32x4(row ? upperHalf(vector) : vector);
      if (contiguous)
        code += access(v128.store, row, adds ? f64x2.add(access(v128.load, row), vector) : vector);
      for (let k = 0; !contiguous && k < lanes; k++) {
        code += adds
          ? access(f64.store, row + k, f64.add(access(f64.load, row + k), f64x2.extract_lane(vector, k)))
          : access(v128.store_lane[size], row + k, vector, k);
      }
    }
    return code;
  }
}
