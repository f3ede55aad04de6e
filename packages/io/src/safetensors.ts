// The container: a little-endian u64 header length, a JSON header, then packed row-major tensors.
// https://github.com/huggingface/safetensors#format
import { formatBytes } from './limits.js';
import { quote } from '@kolmo/kernel/messages';

export const MODEL_LIMITS = { bytes: 2 ** 30, headerBytes: 16 * 2 ** 20 } as const;

// Typed arrays use the machine's byte order, which is little-endian wherever Kolmo runs.
const ARRAYS = { F64: Float64Array, F32: Float32Array, I32: Int32Array, U8: Uint8Array } as const;
type Dtype = keyof typeof ARRAYS;

export interface Tensor {
  readonly shape: readonly number[];
  readonly data: Float64Array | Float32Array | Int32Array | Uint8Array;
}

/** A tensor whose bytes have not been interpreted. */
export interface Packed {
  readonly name: string;
  readonly dtype: string;
  readonly shape: readonly number[];
  readonly bytes: Uint8Array;
}

/** Throws. `fault` completes a sentence that starts with the file's name. */
export type Refuse = (fault: string) => never;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function pack(name: string, { shape, data }: Tensor): Packed {
  const dtype = Object.entries(ARRAYS).find(([, type]) => data instanceof type)?.[0];
  if (!dtype || name === '__metadata__' || !isCounts(shape) || product(shape) !== data.length) {
    throw new TypeError(`Tensor ${quote(name)} needs a free name and a typed array of shape [${shape}].`);
  }
  return { name, dtype, shape, bytes: new Uint8Array(data.buffer, data.byteOffset, data.byteLength) };
}

/** Copies, so that the tensor is aligned and does not change with the caller's buffer. */
export function unpack({ dtype, shape, bytes }: Packed): Tensor {
  return { shape, data: new ARRAYS[dtype as Dtype](new Uint8Array(bytes).buffer) };
}

export function writeSafetensors(
  metadata: Record<string, string>,
  tensors: readonly Packed[],
  refuse: Refuse,
): Uint8Array<ArrayBuffer> {
  // Widest first, which aligns every tensor for readers that map the file.
  const ordered = tensors.toSorted((a, b) => width(b.dtype) - width(a.dtype));
  let end = 0;
  const entries = ordered.map(({ name, dtype, shape, bytes }) => [
    name,
    { dtype, shape, data_offsets: [end, (end += bytes.length)] },
  ]);
  const header = new TextEncoder().encode(
    JSON.stringify({ __metadata__: metadata, ...Object.fromEntries(entries) }),
  );
  const headerBytes = 8 * Math.ceil(header.length / 8);
  let offset = 8 + headerBytes;
  checkSizes(offset + end, headerBytes, refuse);

  const file = new Uint8Array(offset + end).fill(0x20, 8, offset);
  new DataView(file.buffer).setBigUint64(0, BigInt(headerBytes), true);
  file.set(header, 8);
  for (const { bytes } of ordered) {
    file.set(bytes, offset);
    offset += bytes.length;
  }
  return file;
}

/** Reads the header alone; `tensors()` checks the rest, once the caller knows the file is for it. */
export function readSafetensors(
  file: Uint8Array,
  refuse: Refuse,
): { metadata: Record<string, unknown>; tensors: () => Packed[] } {
  const truncated = (needed: number): never =>
    refuse(`is truncated: it has ${file.length} bytes and needs at least ${needed}. Copy it again.`);
  if (file.length === 0) refuse('is empty.');
  if (file.length < 9) truncated(10);
  const headerBytes = Number(new DataView(file.buffer, file.byteOffset).getBigUint64(0, true));
  if (file[8] !== 0x7b || headerBytes >= 2 ** 32)
    refuse('is not a Kolmo model: it has no safetensors header.');
  checkSizes(file.length, headerBytes, refuse);
  const start = 8 + headerBytes;
  if (file.length < start) truncated(start);

  let header: Record<string, unknown>;
  try {
    header = JSON.parse(new TextDecoder().decode(file.subarray(8, start)));
  } catch {
    return refuse('is corrupt: its header is not JSON.');
  }
  const { __metadata__: metadata, ...entries } = header;

  const tensors = (): Packed[] => {
    const placed = Object.entries(entries).map(([name, entry]) => {
      const { dtype, shape, data_offsets: span } = isRecord(entry) ? entry : ({} as Record<string, unknown>);
      if (typeof dtype !== 'string' || !Object.hasOwn(ARRAYS, dtype)) {
        return refuse(`is corrupt: tensor ${quote(name)} has the unknown type ${quote(dtype)}.`);
      }
      if (!isCounts(shape) || !isCounts(span) || span[1] - span[0] !== product(shape) * width(dtype)) {
        return refuse(`is corrupt: the size of tensor ${quote(name)} does not match its shape.`);
      }
      return { name, dtype, shape, from: start + span[0], to: start + span[1] };
    });
    let end = start;
    for (const { name, from, to } of placed.sort((a, b) => a.from - b.from || a.to - b.to)) {
      if (from !== end) refuse(`is corrupt: tensor ${quote(name)} overlaps another or leaves a gap.`);
      end = to;
    }
    if (file.length < end) truncated(end);
    if (file.length > end) refuse(`is corrupt: ${file.length - end} bytes follow its last tensor.`);
    return placed.map(({ from, to, ...tensor }) => ({ ...tensor, bytes: file.subarray(from, to) }));
  };
  return { metadata: isRecord(metadata) ? metadata : {}, tensors };
}

function checkSizes(bytes: number, headerBytes: number, refuse: Refuse): void {
  if (bytes > MODEL_LIMITS.bytes) refuse(`is larger than the limit of ${formatBytes(MODEL_LIMITS.bytes)}.`);
  if (headerBytes > MODEL_LIMITS.headerBytes) {
    refuse(`has a header larger than the limit of ${formatBytes(MODEL_LIMITS.headerBytes)}.`);
  }
}

function width(dtype: string): number {
  return ARRAYS[dtype as Dtype].BYTES_PER_ELEMENT;
}

function product(shape: readonly number[]): number {
  return shape.reduce((size, side) => size * side, 1);
}

function isCounts(value: unknown): value is number[] {
  return Array.isArray(value) && value.every((count) => Number.isSafeInteger(count) && count >= 0);
}
