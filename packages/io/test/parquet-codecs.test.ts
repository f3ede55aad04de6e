import { brotliCompressSync, constants, gzipSync } from 'node:zlib';
import { Zstd } from '@hpcc-js/wasm-zstd';
import { loadTable } from '@kolmo/io';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, test } from 'vitest';

const zstd = await Zstd.load();
const x = Array.from({ length: 30 }, (_, k) => k / 7);
const fileOf = (codec, pack, column = { data: x, type: 'DOUBLE' }) =>
  new Uint8Array(
    parquetWriteBuffer({ columnData: [{ name: 'x', ...column }], codec, compressors: { [codec]: pack } }),
  );
const DAMAGED = /cannot be read as Parquet/;

// These only store their bytes, of which there are from 128 to 255.
const snappy = (bytes) => Uint8Array.of(bytes.length, 1, 0xf0, bytes.length - 1, ...bytes);
const lz4 = (bytes) => Uint8Array.of(0xf0, bytes.length - 15, ...bytes);
const hadoop = (bytes) =>
  Buffer.concat(
    [bytes.subarray(0, 100), bytes.subarray(100)].map((part) =>
      Uint8Array.of(0, 0, 0, part.length, 0, 0, 0, part.length + 2, ...lz4(part)),
    ),
  );
const brotli = (bytes) => brotliCompressSync(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: 2 } });

describe.each([
  ['SNAPPY', snappy],
  ['GZIP', gzipSync],
  ['BROTLI', brotli],
  ['ZSTD', (bytes) => zstd.compress(bytes)],
  ['LZ4_RAW', lz4],
  ['LZ4', lz4],
  ['LZ4', hadoop],
])('a page in %s', (codec, pack) => {
  test('gives its numbers', async () => {
    expect([...(await loadTable(fileOf(codec, pack))).column('x').numbers()]).toEqual(x);
  });

  test.each([
    ['less', (bytes) => pack(bytes.subarray(0, -8))],
    ['more', (bytes) => pack(Buffer.concat([bytes, Buffer.alloc(8)]))],
  ])('is refused if it holds %s than it states', async (_, forge) => {
    await expect(loadTable(fileOf(codec, forge))).rejects.toThrow(DAMAGED);
  });
});

/** A block of 12 bytes whose 32,768 matches, each 65,539 bytes long, take no bits to state. */
const ENDLESS_ZSTD = [0x28, 0xb5, 0x2f, 0xfd, 0, 0, 0x5d, 0, 0, 8, 0, 255, 0, 1, 0x54, 0, 0, 52, 0, 1];

test.each([
  ['BROTLI', 'is a bomb', () => brotli(Buffer.alloc(2 ** 26))],
  ['ZSTD', 'asks for a huge content', () => [0x28, 0xb5, 0x2f, 0xfd, 0xa0, 0, 0, 0, 0x70, 1, 0, 0]],
  ['ZSTD', 'asks for a huge window', () => [0x28, 0xb5, 0x2f, 0xfd, 0, 0xa0, 1, 0, 0]],
  ['ZSTD', 'repeats without end', () => ENDLESS_ZSTD],
  ['SNAPPY', 'has a negative length', ({ length }) => [length, 1, 0xfc, 0xfa, 255, 255, 255, 0, 0]],
  ['LZ4', 'has a negative length', () => [0, 0, 0, 0, 255, 255, 255, 248, 0, 0]],
  ['GZIP', 'fails its checksum', (bytes) => gzipSync(bytes, { level: 0 }).fill(7, 40, 41)],
])('a page in %s that %s is refused', async (codec, _, forge) => {
  await expect(loadTable(fileOf(codec, (bytes) => Uint8Array.from(forge(bytes))))).rejects.toThrow(DAMAGED);
});

describe('texts that repeat the start of their predecessors', () => {
  const data = ['trade 1', null, 'trade 2', 'trade 30'];
  const texts = () =>
    fileOf('UNCOMPRESSED', undefined, { data, type: 'STRING', encoding: 'DELTA_BYTE_ARRAY' });

  test('are read', async () => {
    expect((await loadTable(texts())).column('x').cells).toEqual(data.map((text) => text ?? ''));
  });

  test.each([
    ['repeat more than there was', 4, [126]],
    ['have a negative number of blocks', 2, [255, 255, 255, 255, 15]],
  ])('are refused if they %s', async (_, offset, patch) => {
    const bytes = texts();
    // Blocks of 128 values in 4 parts, 3 values, and the first of them.
    bytes.set(patch, Buffer.from(bytes).indexOf(Uint8Array.of(128, 1, 4, 3, 0)) + offset);
    await expect(loadTable(bytes)).rejects.toThrow('the sizes in a page are wrong');
  });
});
