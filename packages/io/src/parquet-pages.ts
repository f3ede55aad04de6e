// The Parquet reader trusts the counts in each page, so one damaged byte could make it loop or allocate without end.
import crc from 'crc-32';
import type { AsyncBuffer, ColumnMetaData, Compressors, SchemaTree } from 'hyparquet';
import { parquetHeader } from 'hyparquet/src/column.js';
import { decompressPage } from 'hyparquet/src/datapage.js';
import { deltaBinaryUnpack } from 'hyparquet/src/delta.js';
import { readRleBitPackedHybrid } from 'hyparquet/src/encoding.js';
import { getMaxDefinitionLevel, getMaxRepetitionLevel, isFlatColumn } from 'hyparquet/src/schema.js';
import { readVarInt } from 'hyparquet/src/thrift.js';
import { viewOf } from './bytes.js';

/** Writers pad the last run of packed values, DuckDB to a multiple of this. */
const MOST_PADDING = 256;

export function ensure(holds: boolean): void {
  if (!holds) throw new Error('the sizes in a page are wrong');
}

/** Counts the values in repeated or packed runs, each `bits` wide, of which there are at most `count`. */
function checkRuns(bytes: Uint8Array, bits: number, count: number): number {
  const reader = { view: viewOf(bytes), offset: 0 };
  let seen = 0;
  while (seen < count && reader.offset < bytes.length) {
    const header = readVarInt(reader) >>> 0;
    const [length, isPacked] = [header >>> 1, header & 1];
    seen += isPacked ? 8 * length : length;
    reader.offset += isPacked ? length * bits : Math.ceil(bits / 8);
    ensure(seen <= count + MOST_PADDING);
  }
  return seen;
}

/** How many of `count` values are not null, by their definition levels, of which the highest is `top`. */
function countPresent(runs: Uint8Array, bits: number, top: number, count: number): number {
  const levels = new Int32Array(count);
  readRleBitPackedHybrid({ view: viewOf(runs), offset: 0 }, bits, levels, runs.length);
  return levels.reduce((present, level) => present + Number(level === top), 0);
}

/** Gives the bytes that `count` texts repeat from their predecessors, which may be far more than their page has. */
function checkDeltas(bytes: Uint8Array, hasPrefixes: boolean, count: number): number {
  const reader = { view: viewOf(bytes), offset: 0 };
  const checkBlocks = (): void => {
    const header = { ...reader };
    const [values, parts] = [readVarInt(header), readVarInt(header)];
    ensure(values > 0 && parts > 0 && parts <= values && values % (8 * parts) === 0);
  };
  checkBlocks();
  if (!hasPrefixes) return 0;
  const [prefixes, suffixes] = [new Int32Array(count), new Int32Array(count)];
  deltaBinaryUnpack(reader, count, prefixes);
  checkBlocks();
  deltaBinaryUnpack(reader, count, suffixes);
  let [previous, left, repeated] = [0, bytes.length, 0];
  for (const [k, prefix] of prefixes.entries()) {
    ensure(prefix >= 0 && prefix <= previous && suffixes[k] >= 0 && (left -= suffixes[k]) >= 0);
    previous = prefix + suffixes[k];
    repeated += prefix;
  }
  return repeated;
}

/** Walks the pages of one column chunk. `path` leads from the schema's root to the column. */
export async function checkPages(
  file: AsyncBuffer,
  chunk: ColumnMetaData,
  path: SchemaTree[],
  compressors: Compressors,
  spend: (unpackedBytes: number) => void,
): Promise<void> {
  const start = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
  const bytes = new Uint8Array(await file.slice(start, start + Number(chunk.total_compressed_size)));
  const levelBits = [getMaxRepetitionLevel(path), getMaxDefinitionLevel(path)].map(
    (most) => 32 - Math.clz32(most),
  );
  const reader = { view: viewOf(bytes), offset: 0 };
  let values = Number(chunk.num_values);
  while (values > 0) {
    const header = parquetHeader(reader);
    const { data_page_header: first, data_page_header_v2: second, uncompressed_page_size: unpacked } = header;
    const body = bytes.subarray(reader.offset, (reader.offset += header.compressed_page_size));
    ensure(body.length === header.compressed_page_size && unpacked >= 0);
    if (header.crc !== undefined && crc.buf(body) !== header.crc) throw new Error('a checksum is wrong');
    spend(unpacked);
    const data = first ?? second;
    if (!data) {
      ensure(header.dictionary_page_header!.num_values <= 8 * unpacked);
      continue;
    }
    const count = data.num_values;
    ensure(
      count >= 0 &&
        (values -= count) >= 0 &&
        (!second || (second.num_nulls >= 0 && second.num_nulls <= count)),
    );
    const hasRuns = data.encoding.endsWith('DICTIONARY') || data.encoding === 'RLE';
    const hasDeltas = data.encoding.startsWith('DELTA');
    if (!hasRuns && !hasDeltas && !second && !levelBits.some(Boolean)) continue;
    let present = count - (second?.num_nulls ?? 0);

    // The levels come first: unpacked in a page of the second version, and each after its length in the first.
    let rest = second ? body : decompressPage(body, unpacked, chunk.codec, compressors);
    for (const [k, bits] of levelBits.entries()) {
      const lengths = second && [second.repetition_levels_byte_length, second.definition_levels_byte_length];
      if (!lengths && bits === 0) continue;
      const [from, length] = lengths ? [0, lengths[k]] : [4, viewOf(rest).getUint32(0, true)];
      ensure(length >= 0 && length <= rest.length);
      // After too few levels, the reader would take the values for further runs.
      const runs = rest.subarray(from, from + length);
      if (bits > 0) ensure(checkRuns(runs, bits, count) >= count);
      if (hasDeltas && k === 1) {
        const found = bits > 0 ? countPresent(runs, bits, getMaxDefinitionLevel(path), count) : count;
        ensure(!second || !isFlatColumn(path) || found === present);
        present = found;
      }
      rest = rest.subarray(from + length);
    }
    if (!(hasRuns || hasDeltas) || rest.length === 0) continue;
    if (second && second.is_compressed !== false)
      rest = decompressPage(rest, unpacked - (body.length - rest.length), chunk.codec, compressors);
    if (hasDeltas) {
      if (present > 0) spend(checkDeltas(rest, data.encoding === 'DELTA_BYTE_ARRAY', present));
      continue;
    }
    // Indices follow their width, and booleans their length.
    const [from, bits] = chunk.type === 'BOOLEAN' ? [4, 1] : [1, rest[0]];
    checkRuns(rest.subarray(from), bits, present);
  }
}
