// The Parquet reader trusts the counts in each page, so one damaged byte could make it loop or allocate without end.
import type { AsyncBuffer, ColumnMetaData, Compressors, SchemaTree } from 'hyparquet';
import { parquetHeader } from 'hyparquet/src/column.js';
import { decompressPage } from 'hyparquet/src/datapage.js';
import { getMaxDefinitionLevel, getMaxRepetitionLevel } from 'hyparquet/src/schema.js';
import { readVarInt } from 'hyparquet/src/thrift.js';

/** Writers pad the last run of packed values, DuckDB to a multiple of this. */
const MOST_PADDING = 256;

const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

function ensure(holds: boolean): void {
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

/** Of a Zstandard block when unpacked, of the window that decoders accept, and of what blocks may hold unused. */
const ZSTD = { block: 2 ** 17, window: 2 ** 27, slack: 2 ** 26 };

/** That decoder allocates what its frames ask for (RFC 8878, 3.1), whatever `size` the page states. */
export function checkZstd(page: Uint8Array, size: number): void {
  let [at, stated, possible] = [0, 0, 0];
  const next = (bytes: number): number => {
    ensure(at + bytes <= page.length);
    return page.subarray(at, (at += bytes)).reduceRight((sum, byte) => 256 * sum + byte, 0);
  };
  while (at < page.length) {
    ensure(next(4) === 0xfd2fb528);
    const flags = next(1);
    const isOneSegment = (flags >> 5) & 1;
    if (!isOneSegment) ensure(2 ** (10 + (next(1) >> 3)) <= ZSTD.window);
    at += [0, 1, 2, 4][flags & 3];
    const content = next([isOneSegment, 2, 4, 8][flags >> 6]);
    stated += content;
    for (let isLast = 0; !isLast;) {
      const header = next(3);
      const [type, length] = [(header >> 1) & 3, header >> 3];
      isLast = header & 1;
      at += type === 1 ? 1 : length;
      // A frame that states its size is unpacked in place.
      if (content === 0) possible += type === 2 ? ZSTD.block : length;
    }
    at += flags & 4;
  }
  ensure(stated <= size && possible <= 2 * size + ZSTD.slack);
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
    if (!hasRuns && !second && !levelBits.some(Boolean)) continue;

    // The levels come first: unpacked in a page of the second version, and each after its length in the first.
    let rest = second ? body : decompressPage(body, unpacked, chunk.codec, compressors);
    for (const [k, bits] of levelBits.entries()) {
      const lengths = second && [second.repetition_levels_byte_length, second.definition_levels_byte_length];
      if (!lengths && bits === 0) continue;
      const [from, length] = lengths ? [0, lengths[k]] : [4, viewOf(rest).getUint32(0, true)];
      ensure(length >= 0 && length <= rest.length);
      // After too few levels, the reader would take the values for further runs.
      if (bits > 0) ensure(checkRuns(rest.subarray(from, from + length), bits, count) >= count);
      rest = rest.subarray(from + length);
    }
    if (!hasRuns || rest.length === 0) continue;
    if (second && second.is_compressed !== false)
      rest = decompressPage(rest, unpacked - (body.length - rest.length), chunk.codec, compressors);
    // Indices follow their width, and booleans their length.
    const [from, bits] = chunk.type === 'BOOLEAN' ? [4, 1] : [1, rest[0]];
    checkRuns(rest.subarray(from), bits, count - (second?.num_nulls ?? 0));
  }
}
