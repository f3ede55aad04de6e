// Mutates saved models. Most changes get a fresh checksum, as from a faulty writer, and so reach the code behind it.
import { decodeModel, encodeModel } from '@kolmo/io/model-file';
import { SAVED } from '../model-users.js';
import { checkFinite, mutateBytes, mutateJson, NUMBERS } from '../mutations.js';

const CHOSEN = SAVED.filter(({ name }) => new RegExp(process.env.KOLMO_FUZZ_MODELS ?? '').test(name));

const holdsModel = (data) => data instanceof Uint8Array && Buffer.from(data).includes('"format":"kolmo"');

function mutateTensor(chance, tensors) {
  const name = chance.pick(Object.keys(tensors));
  const { shape, data } = tensors[name];
  if (holdsModel(data) && !chance.oneIn(4)) {
    const { bytes, change } = mutateModel(chance, data);
    tensors[name] = { shape: [bytes.length], data: bytes };
    return `in ${name}, ${change}`;
  }
  const flat = (values) => (tensors[name] = { shape: [values.length], data: values });
  const [at, number] = [chance.below(data.length), chance.pick([...NUMBERS, NaN, Infinity])];
  const [change, apply] = chance.pick([
    ['removed', () => delete tensors[name]],
    ['emptied', () => flat(data.slice(0, 0))],
    ['cut', () => flat(data.slice(0, at))],
    ['doubled', () => flat(data.constructor.from([...data, ...data]))],
    ['transposed', () => (tensors[name] = { shape: shape.toReversed(), data: data.toReversed() })],
    ['as bytes', () => (tensors[name] = { shape, data: Uint8Array.from(data) })],
    [`filled with ${number}`, () => data.fill(number)],
    [`[${at}] = ${number}`, () => (data[at] = number)],
  ]);
  apply();
  return `tensor ${name} ${change}`;
}

/** Types, shapes and offsets, which the writer would not let through. */
function mutateHeader(chance, bytes) {
  const end = 8 + Buffer.from(bytes).readUInt32LE(0);
  const header = JSON.parse(Buffer.from(bytes.subarray(8, end)));
  const change = `header ${mutateJson(chance, header)}`;
  const [size, text] = [Buffer.alloc(8), Buffer.from(JSON.stringify(header))];
  size.writeUInt32LE(text.length);
  return { bytes: Buffer.concat([size, text, bytes.subarray(end)]), change };
}

function mutateModel(chance, bytes) {
  const { kind, tensors, ...fields } = decodeModel(bytes);
  const inTensor = Object.keys(tensors).length > 0 && chance.oneIn(3);
  const change = inTensor ? mutateTensor(chance, tensors) : mutateJson(chance, fields);
  return { bytes: encodeModel({ kind, tensors, ...fields }), change };
}

function otherFile(chance) {
  const { name, bytes } = chance.pick(SAVED);
  return { bytes, change: `the bytes of ${name}` };
}

export function caseOf(chance) {
  const saved = chance.pick(CHOSEN);
  const mutate = chance.oneIn(8) ? chance.pick([mutateBytes, mutateHeader, otherFile]) : mutateModel;
  const { bytes, change } = mutate(chance, saved.bytes);
  return { input: `${saved.name}: ${change}`, run: async () => checkFinite(await saved.use(bytes)) };
}
