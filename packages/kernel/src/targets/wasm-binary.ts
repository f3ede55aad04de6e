// WebAssembly's binary format, as far as kernels use it. Printing text for an assembler took most of a build.

/** Bytes, one to a character, since engines join strings without copying them. Operands precede their instruction. */
export type Code = string;
export type LocalType = 'i32' | 'v128';

const bytes = String.fromCharCode;

const unsigned = (value: number): Code =>
  value < 128 ? bytes(value) : bytes((value & 127) | 128) + unsigned(value >>> 7);

const signed = (value: number): Code =>
  value >= -64 && value < 64 ? bytes(value & 127) : bytes((value & 127) | 128) + signed(value >> 7);

const simd = (opcode: number): Code => bytes(0xfd) + unsigned(opcode);

export type Operation = (a: Code, b?: Code, c?: Code) => Code;

const operation =
  (opcode: Code): Operation =>
  (a, b = '', c = '') =>
    a + b + c + opcode;

function operations<Name extends string>(
  encode: (opcode: number) => Code,
  opcodes: Record<Name, number>,
): Record<Name, Operation> {
  const entries = Object.entries<number>(opcodes).map(([name, opcode]) => [name, operation(encode(opcode))]);
  return Object.fromEntries(entries) as Record<Name, Operation>;
}

/** A load or a store at `address + offset`. A store, or a load into one lane, also takes a `value`. */
export type MemoryAccess = (address: Code, offset: number, value?: Code, lane?: number) => Code;

function access(opcode: Code, size: number): MemoryAccess {
  const head = opcode + bytes(Math.log2(size));
  return (address, offset, value = '', lane) =>
    address + value + head + unsigned(offset) + (lane === undefined ? '' : bytes(lane));
}

const extraction =
  (opcode: number) =>
  (vector: Code, lane: number): Code =>
    vector + simd(opcode) + bytes(lane);

// oxfmt-ignore
export const i32 = {
  ...operations(bytes, {
    eqz: 0x45, ne: 0x47, lt_s: 0x48, lt_u: 0x49, gt_s: 0x4a, ge_s: 0x4e,
    clz: 0x67, add: 0x6a, sub: 0x6b, mul: 0x6c, and: 0x71, or: 0x72, xor: 0x73, shl: 0x74, shr_u: 0x76, rotl: 0x77,
  }),
  const: (value: number): Code => bytes(0x41) + signed(value),
  load: access(bytes(0x28), 4),
  trunc_sat_f32_s: operation(bytes(0xfc, 0)),
  trunc_sat_f64_s: operation(bytes(0xfc, 2)),
};

export const f32 = { demote_f64: operation(bytes(0xb6)) };
export const f64 = {
  add: operation(bytes(0xa0)),
  load: access(bytes(0x2b), 8),
  store: access(bytes(0x39), 8),
};

export const v128 = {
  ...operations(simd, { not: 0x4d, and: 0x4e, andnot: 0x4f, or: 0x50, xor: 0x51, bitselect: 0x52 }),
  any_true: operation(simd(0x53)),
  const: (words: ArrayLike<number>): Code =>
    simd(0x0c) + bytes(...new Uint8Array(Int32Array.from(words).buffer)),
  /** Four 32-bit words of the eight in two vectors. */
  shuffle: (words: readonly number[], first: Code, second: Code): Code =>
    first + second + simd(0x0d) + words.map((k) => bytes(4 * k, 4 * k + 1, 4 * k + 2, 4 * k + 3)).join(''),
  load: access(simd(0x00), 16),
  store: access(simd(0x0b), 16),
  // These go by the bytes in a lane.
  load_splat: { 4: access(simd(0x09), 4), 8: access(simd(0x0a), 8) },
  load_zero: { 4: access(simd(0x5c), 4), 8: access(simd(0x5d), 8) },
  load_lane: { 4: access(simd(0x56), 4), 8: access(simd(0x57), 8) },
  store_lane: { 4: access(simd(0x5a), 4), 8: access(simd(0x5b), 8) },
};

// oxfmt-ignore
export const i32x4 = {
  ...operations(simd, {
    splat: 0x11, eq: 0x37, lt_s: 0x39, le_s: 0x3d, neg: 0xa1, shl: 0xab, shr_u: 0xad, add: 0xae, sub: 0xb1, mul: 0xb5,
    min_s: 0xb6, min_u: 0xb7, max_s: 0xb8, trunc_sat_f32x4_s: 0xf8, trunc_sat_f64x2_s_zero: 0xfc,
  }),
  extract_lane: extraction(0x1b),
};

// oxfmt-ignore
export const i64x2 = operations(simd, {
  extend_low_i32x4_s: 0xc7, extend_high_i32x4_s: 0xc8, shl: 0xcb, shr_u: 0xcd, add: 0xce,
});

// oxfmt-ignore
export const f32x4 = {
  ...operations(simd, {
    eq: 0x41, lt: 0x43, le: 0x45, floor: 0x68, nearest: 0x6a, abs: 0xe0, neg: 0xe1, sqrt: 0xe3, add: 0xe4, sub: 0xe5,
    mul: 0xe6, div: 0xe7, pmin: 0xea, pmax: 0xeb, relaxed_madd: 0x105, relaxed_nmadd: 0x106,
    splat: 0x13, demote_f64x2_zero: 0x5e, convert_i32x4_s: 0xfa,
  }),
  extract_lane: extraction(0x1f),
};

// oxfmt-ignore
export const f64x2 = {
  ...operations(simd, {
    eq: 0x47, lt: 0x49, le: 0x4b, floor: 0x75, nearest: 0x94, abs: 0xec, neg: 0xed, sqrt: 0xef, add: 0xf0, sub: 0xf1,
    mul: 0xf2, div: 0xf3, pmin: 0xf6, pmax: 0xf7, relaxed_madd: 0x107, relaxed_nmadd: 0x108,
    promote_low_f32x4: 0x5f, convert_low_i32x4_s: 0xfe,
  }),
  extract_lane: extraction(0x21),
};

export const local = {
  get: (index: number): Code => bytes(0x20) + unsigned(index),
  set: (index: number, value: Code): Code => value + bytes(0x21) + unsigned(index),
  tee: (index: number, value: Code): Code => value + bytes(0x22) + unsigned(index),
};

const END = bytes(0x0b);

/** A branch names its target by `depth`: how many blocks and loops lie between them. */
export const control = {
  block: (body: Code): Code => bytes(0x02, 0x40) + body + END,
  loop: (body: Code): Code => bytes(0x03, 0x40) + body + END,
  br: (depth: number): Code => bytes(0x0c, depth),
  br_if: (depth: number, condition: Code): Code => condition + bytes(0x0d, depth),
  call: (index: number, args: Code): Code => args + bytes(0x10) + unsigned(index),
  select: operation(bytes(0x1b)),
};

/** A function of four `i32` that returns nothing. Its own locals are numbered after those. */
export interface WasmFunction {
  readonly locals: readonly LocalType[];
  readonly body: Code;
}

const sized = (content: Code): Code => unsigned(content.length) + content;
const list = (items: readonly Code[]): Code => unsigned(items.length) + items.join('');
const section = (id: number, items: readonly Code[]): Code => bytes(id) + sized(list(items));
const types = { i32: bytes(0x7f), v128: bytes(0x7b) };

function encodeFunction({ locals, body }: WasmFunction): Code {
  const runs: Code[] = [];
  for (let start = 0, end = 1; start < locals.length; end++) {
    if (locals[end] === locals[start]) continue;
    runs.push(unsigned(end - start) + types[locals[start]]);
    start = end;
  }
  return sized(list(runs) + body + END);
}

/** A module that imports `host.memory`, and exports its last function as `run`. */
export function encodeModule(functions: readonly WasmFunction[]): Uint8Array<ArrayBuffer> {
  const code = [
    '\0asm\x01\0\0\0',
    section(1, [bytes(0x60) + list(Array<Code>(4).fill(types.i32)) + list([])]),
    section(2, [sized('host') + sized('memory') + bytes(0x02, 0, 1)]),
    section(3, Array<Code>(functions.length).fill(unsigned(0))),
    section(7, [sized('run') + bytes(0) + unsigned(functions.length - 1)]),
    section(10, functions.map(encodeFunction)),
  ].join('');
  const module = new Uint8Array(code.length);
  for (let k = 0; k < code.length; k++) module[k] = code.charCodeAt(k);
  return module;
}
