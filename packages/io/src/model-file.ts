import { InputError } from '@kolmo/kernel/errors';
import crc32 from 'crc-32';
import { quote } from '@kolmo/kernel/messages';
import {
  pack,
  readSafetensors,
  unpack,
  writeSafetensors,
  type Packed,
  type Refuse,
  type Tensor,
} from './safetensors.js';

export { MODEL_LIMITS, type Tensor } from './safetensors.js';

const MODEL_FORMAT_VERSION = 1;

/** The metadata entries that hold JSON. Their meaning belongs to the model's kind. */
const FIELDS = ['domain', 'scaling', 'seed', 'validation', 'diagnostics', 'details'] as const;

/** Anything Kolmo has learned, as plain data. */
export interface ModelFile extends Partial<Readonly<Record<(typeof FIELDS)[number], unknown>>> {
  /** Which code evaluates the tensors, such as `chebyshev`. */
  readonly kind: string;
  readonly tensors: Readonly<Record<string, Tensor>>;
}

/** The model as safetensors bytes. Equal models give equal bytes. */
export function encodeModel(model: ModelFile): Uint8Array<ArrayBuffer> {
  const [metadata, tensors] = contentsOf(model);
  return writeSafetensors(
    { ...metadata, checksum: checksum(metadata, tensors) },
    tensors,
    refusal('The model'),
  );
}

/** The eight hexadecimal digits that the model's file records. */
export function modelChecksum(model: ModelFile): string {
  return checksum(...contentsOf(model));
}

function contentsOf(model: ModelFile): [metadata: Record<string, string>, tensors: Packed[]] {
  const metadata: Record<string, string> = {
    format: 'kolmo',
    version: String(MODEL_FORMAT_VERSION),
    kind: model.kind,
  };
  for (const field of FIELDS) {
    if (model[field] !== undefined) metadata[field] = JSON.stringify(model[field]);
  }
  return [metadata, Object.entries(model.tensors).map(([name, tensor]) => pack(name, tensor))];
}

/** Reads numbers and JSON, and never runs anything. Errors call the file `name`. */
export function decodeModel(bytes: Uint8Array | ArrayBuffer, name: string = 'The model file'): ModelFile {
  const refuse: Refuse = refusal(name);
  if (typeof bytes?.byteLength !== 'number') refuse(`must be given as bytes, got ${quote(bytes)}.`);
  const file = readSafetensors(ArrayBuffer.isView(bytes) ? bytes : new Uint8Array(bytes), refuse);
  const { checksum: recorded, ...metadata } = file.metadata as Record<string, string>;
  if (metadata.format !== 'kolmo') refuse('is a safetensors file, but not a Kolmo model.');
  if (Object.values(metadata).some((value) => typeof value !== 'string')) {
    refuse('is corrupt: its metadata is not all text.');
  }
  // Before any other check: a later format may lay the rest out differently.
  if (Number(metadata.version) > MODEL_FORMAT_VERSION) {
    refuse(
      `has format version ${Number(metadata.version)}, newer than the version ${MODEL_FORMAT_VERSION} ` +
        'that this release reads. Update Kolmo.',
    );
  }
  const tensors = file.tensors();
  if (recorded !== checksum(metadata, tensors)) {
    refuse('is corrupt: its contents do not match its checksum. Copy it again, as binary.');
  }
  if (!(Number(metadata.version) >= 1) || !metadata.kind) refuse('is corrupt: it has no version or no kind.');

  const fields = FIELDS.filter((field) => field in metadata).map((field) => {
    try {
      return [field, JSON.parse(metadata[field])];
    } catch {
      return refuse(`is corrupt: its ${field} is not JSON.`);
    }
  });
  return {
    kind: metadata.kind,
    ...Object.fromEntries(fields),
    tensors: Object.fromEntries(tensors.map((tensor) => [tensor.name, unpack(tensor)])),
  };
}

/** As `decodeModel`, for a file that must hold one of these kinds. `what` names them, as in "a policy". */
export function decodeKind(
  bytes: Uint8Array | ArrayBuffer,
  name: string,
  kinds: readonly string[],
  what: string = quote(kinds[0]),
): ModelFile {
  const model = decodeModel(bytes, name);
  if (kinds.includes(model.kind)) return model;
  return refusal(name)(`holds a model of kind ${quote(model.kind)}, not ${what}.`);
}

/** Throws what went wrong in reading a model's contents again, as a fault of its file if it is bad input. */
export function blameFile(name: string, cause: unknown): never {
  throw cause instanceof InputError
    ? new InputError(`${name} is corrupt: ${cause.message}`, {}, { cause })
    : cause;
}

/** A model's tensor of finite doubles, with this many of them or in this shape. There -1 admits any length. */
export function floatTensor(
  { tensors }: Pick<ModelFile, 'tensors'>,
  name: string,
  size: number | readonly number[],
): Float64Array {
  const { shape, data } = tensors[name] ?? { shape: [] };
  const isCount = typeof size === 'number';
  const fits = isCount
    ? data?.length === size
    : shape.length === size.length && size.every((length, i) => length < 0 || length === shape[i]);
  if (fits && data instanceof Float64Array && data.every(Number.isFinite)) return data;
  const wanted = isCount
    ? `${size} finite F64 numbers`
    : `finite F64 numbers in the shape [${size.map((length) => (length < 0 ? 'any' : length)).join(', ')}]`;
  throw new InputError(`its tensor ${name} must hold ${wanted}.`);
}

/** The tensors of a safetensors file from any program. */
export function decodeTensors(bytes: Uint8Array, name: string): Partial<Record<string, Tensor>> {
  const tensors = readSafetensors(bytes, refusal(name)).tensors();
  return Object.fromEntries(tensors.map((tensor) => [tensor.name, unpack(tensor)]));
}

function refusal(name: string): Refuse {
  return (fault) => {
    throw new InputError(`${name} ${fault}`);
  };
}

/** Safetensors has no checksum. This one covers contents, not layout, so other tools may rewrite the file. */
function checksum(metadata: Record<string, string>, tensors: readonly Packed[]): string {
  let crc = 0;
  const add = (...parts: string[]): void => {
    crc = crc32.buf(new TextEncoder().encode(`${parts.join('\0')}\0`), crc);
  };
  for (const key of Object.keys(metadata).sort()) add(key, metadata[key]);
  for (const { name, dtype, shape, bytes } of tensors.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
    add(name, dtype, shape.join());
    crc = crc32.buf(bytes, crc);
  }
  return (crc >>> 0).toString(16).padStart(8, '0');
}
