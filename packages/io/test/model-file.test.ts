import { decodeModel, encodeModel, MODEL_LIMITS } from '@kolmo/io/model-file';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const model = {
  kind: 'example',
  domain: [{ name: '€ spot', min: 0.1, max: 2 }],
  seed: 0,
  tensors: {
    flags: { shape: [3], data: Uint8Array.of(1, 2, 3) },
    weights: { shape: [2, 2], data: Float64Array.of(9, 1 / 3, -0, NaN, 5e-324).subarray(1) },
    scalar: { shape: [], data: Float32Array.of(1.5) },
    nothing: { shape: [0, 4], data: new Int32Array() },
  },
};
const bytes = encodeModel(model);

function split(file) {
  const buffer = Buffer.from(file);
  const end = 8 + Number(buffer.readBigUInt64LE());
  return { header: JSON.parse(buffer.toString('utf8', 8, end)), data: buffer.subarray(end) };
}

function edited(edit) {
  const { header, data } = split(bytes);
  edit(header);
  const text = Buffer.from(JSON.stringify(header, null, 1));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(text.length)).buffer), text, data]);
}

test('a model survives to the bit, in any buffer and any header layout', () => {
  expect(decodeModel(bytes)).toEqual(model);
  expect(decodeModel(bytes.buffer)).toEqual(model);
  expect(decodeModel(Buffer.concat([Buffer.of(0), bytes]).subarray(1))).toEqual(model);
  expect(decodeModel(edited(() => {}))).toEqual(model);
});

test('the layout is that of safetensors', () => {
  const { header, data } = split(bytes);
  expect((bytes.length - data.length) % 8).toBe(0);
  expect(header.weights).toEqual({ dtype: 'F64', shape: [2, 2], data_offsets: [0, 32] });
  expect(header.__metadata__).toMatchObject({ format: 'kolmo', version: '1', kind: 'example', seed: '0' });
  expect(data.readDoubleLE(0)).toBe(1 / 3);
});

test('the loaded tensors do not share memory with the file', () => {
  const file = Buffer.from(bytes);
  const loaded = decodeModel(file);
  file.fill(0);
  expect(loaded).toEqual(model);
});

test('every truncation is refused by name', () => {
  for (let length = 1; length < bytes.length; length++) {
    expect(() => decodeModel(bytes.subarray(0, length), 'a.kolmo')).toThrow(/^a.kolmo is truncated/);
  }
});

test('no changed byte gives another model', () => {
  fc.assert(
    fc.property(fc.nat(bytes.length - 1), fc.integer({ min: 1, max: 255 }), (at, flips) => {
      let outcome;
      try {
        outcome = decodeModel(bytes.with(at, bytes[at] ^ flips));
      } catch (error) {
        outcome = error.name;
      }
      expect([model, 'InputError']).toContainEqual(outcome);
    }),
    { seed: 1, numRuns: 3000 },
  );
});

const hugeHeader = Buffer.from(bytes);
hugeHeader.writeUInt32LE(MODEL_LIMITS.headerBytes + 1);

test.each([
  [new Uint8Array(), /is empty/],
  [Buffer.from('spot,volatility\n100,0.2\n'), /is not a Kolmo model/],
  ['a.kolmo', /must be given as bytes/],
  [hugeHeader, /header larger than the limit of 16 MiB/],
  [Buffer.concat([bytes, Buffer.of(10)]), /1 bytes follow/],
  [bytes.with(-1, 7), /checksum/],
  [edited((header) => delete header.__metadata__), /safetensors file, but not a Kolmo model/],
  [edited((header) => (header.__metadata__.seed = '1')), /checksum/],
  [edited((header) => (header.weights.shape = [2 ** 40, 2 ** 40])), /does not match its shape/],
  [edited((header) => (header.flags.data_offsets = [0, 3])), /overlaps/],
  [edited((header) => (header.flags.dtype = 'constructor')), /unknown type/],
  [
    edited((header) => {
      header.__metadata__.version = '2';
      header.flags.dtype = 'BF16';
    }),
    /version 2, newer than.*Update Kolmo/,
  ],
])('a bad file is refused with its cause %#', (file, message) => {
  expect(() => decodeModel(file, 'a.kolmo')).toThrow(message);
});
