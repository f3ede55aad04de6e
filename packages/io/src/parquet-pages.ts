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

/** Runs of repeated or packed values, each `bits` wide, of which there are at most `count`. */
function checkRuns(bytes: Uint8Array, bits: number, count: number): void {
  const reader = { view: viewOf(bytes), offset: 0 };
  for (let seen = 0; seen < count && reader.offset < bytes.length;) {
    const header = readVarInt(reader) >>> 0;
    const [length, isPacked] = [header >>> 1, header & 1];
    seen += isPacked ? 8 * length : length;
    reader.offset += isPacked ? length * bits : Math.ceil(bits / 8);
    ensure(seen <= count + MOST_PADDING);
  }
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
    const hasIndices = data.encoding.endsWith('DICTIONARY');
    if (!hasIndices && !second) continue;

    // The levels come first: unpacked in a page of the second version, and each after its length in the first.
    let rest = second ? body : decompressPage(body, unpacked, chunk.codec, compressors);
    for (const [k, bits] of levelBits.entries()) {
      const lengths = second && [second.repetition_levels_byte_length, second.definition_levels_byte_length];
      if (!lengths && bits === 0) continue;
      const [from, length] = lengths ? [0, lengths[k]] : [4, viewOf(rest).getUint32(0, true)];
      ensure(length >= 0 && length <= rest.length);
      if (bits > 0) checkRuns(rest.subarray(from, from + length), bits, count);
      rest = rest.subarray(from + length);
    }
    if (!hasIndices || rest.length === 0) continue;
    if (second && second.is_compressed !== false)
      rest = decompressPage(rest, unpacked - (body.length - rest.length), chunk.codec, compressors);
    checkRuns(rest.subarray(1), rest[0], count - (second?.num_nulls ?? 0));
  }
}
