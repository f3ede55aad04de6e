// Mutates the pages of Parquet files, in each codec and encoding.
import { readFileSync } from 'node:fs';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { loadTable } from '@kolmo/io';
import { parquetWriteBuffer } from 'hyparquet-writer';

const rows = (cell) => Array.from({ length: 150 }, (_, row) => (row % 17 === 3 ? null : cell(row)));
const COLUMNS = [
  ['DOUBLE', rows((row) => row / 8), ['PLAIN', 'BYTE_STREAM_SPLIT']],
  ['INT32', rows((row) => (row * row) % 91), ['RLE_DICTIONARY', 'DELTA_BINARY_PACKED']],
  ['INT64', rows((row) => BigInt(row) ** 5n), ['DELTA_BINARY_PACKED']],
  ['BOOLEAN', rows((row) => row % 5 > 1), ['PLAIN', 'RLE']],
  ['STRING', rows((row) => `trade ${row}`), ['PLAIN', 'DELTA_LENGTH_BYTE_ARRAY', 'DELTA_BYTE_ARRAY']],
].flatMap(([type, data, encodings]) => encodings.map((encoding) => ({ name: 'x', type, data, encoding })));
const compressors = { GZIP: gzipSync, BROTLI: brotliCompressSync };

/** The lengths that make a decoder go far forwards, or backwards. */
// oxfmt-ignore
const PATCHES = [
  [0], [255], [0, 0, 0, 0], [255, 255, 255, 127], [255, 255, 255, 255], [255, 255, 255, 248], [254, 255, 255, 255, 7],
  [255, 255, 255, 255, 15], [252, 250, 255, 255, 255],
];

function sampleOf(chance) {
  if (chance.oneIn(4)) {
    const name = chance.pick(['zstd', 'lz4', 'plain']);
    return [name, readFileSync(new URL(`../../../packages/io/test/files/${name}.parquet`, import.meta.url))];
  }
  const column = chance.pick(COLUMNS);
  const codec = chance.pick(['UNCOMPRESSED', 'UNCOMPRESSED', 'SNAPPY', 'GZIP', 'BROTLI']);
  const bytes = Buffer.from(parquetWriteBuffer({ columnData: [column], codec, compressors }));
  return [`${column.type}, ${column.encoding}, ${codec}`, bytes];
}

export function caseOf(chance) {
  const [name, bytes] = sampleOf(chance);
  const pages = bytes.length - 8 - bytes.readUInt32LE(bytes.length - 8);
  const at = 5 + chance.below(chance.oneIn(2) ? pages - 5 : 80);
  const patch = chance.oneIn(3) ? [chance.below(256)] : chance.pick(PATCHES);
  bytes.set(patch, at);
  return {
    input: `${name}: bytes at ${at} = [${patch.join()}]`,
    run: async () => (await loadTable(bytes)).columns.map(({ cells }) => cells),
  };
}
