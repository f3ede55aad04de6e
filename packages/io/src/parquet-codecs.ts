// Unpacks Parquet's pages. Each decoder stops near the size that its page states, and the reader refuses a result of
// any other length. The reader's own decoders do neither: they grow, loop, or pad a short page with zeros.
import type { CompressionCodec, Compressors } from 'hyparquet';
import { readVarInt } from 'hyparquet/src/thrift.js';
import { viewOf } from './bytes.js';
import { ensure } from './parquet-pages.js';

type Unpack = (page: Uint8Array, size: number) => Uint8Array;

async function snappy(): Promise<Unpack> {
  const unpack = (await import('hysnappy')).snappyUncompressor();
  return (page, size) => {
    // The decoder goes by the size at the start of the page.
    ensure(readVarInt({ view: viewOf(page), offset: 0 }) === size);
    return unpack(page, size);
  };
}

async function gzip(): Promise<Unpack> {
  const { Inflate } = await import('pako');
  return (page, size) => {
    const [stream, unpacked] = [new Inflate(), new Uint8Array(size)];
    let length = 0;
    stream.onData = (part) => {
      ensure((length += part.length) <= size);
      unpacked.set(part, length - part.length);
    };
    if (!stream.push(page, true)) throw new Error(stream.msg);
    return unpacked.subarray(0, length);
  };
}

async function brotli(): Promise<Unpack> {
  const { BrotliStreamResultCode, createDecompressStream } = await import('brotli-compress');
  // The reader cannot wait for a stream, so the first one gives its class.
  const first = await createDecompressStream();
  const Stream = first.constructor as new () => typeof first;
  return (page, size) => {
    const stream = new Stream();
    try {
      const result = stream.decompress(page, size);
      const { code, buf: unpacked } = result;
      result.free();
      ensure(code === BrotliStreamResultCode.ResultSuccess);
      return unpacked;
    } finally {
      stream.free();
    }
  };
}

async function zstd(): Promise<Unpack> {
  const decoder = await (await import('@hpcc-js/wasm-zstd')).Zstd.load();
  return (page, size) => {
    decoder.reset();
    // The spare byte shows a page that is too long.
    return decoder.decompressChunk(page, size + 1);
  };
}

/** Adds up the literals and matches of an LZ4 block. NaN if it is cut short. */
function sizeOfLz4(block: Uint8Array): number {
  let [at, size] = [0, 0];
  const lengthFrom = (nibble: number): number => {
    let length = nibble;
    for (let goesOn = nibble === 15; goesOn; goesOn = block[at++] === 255) length += block[at];
    return length;
  };
  while (at < block.length) {
    const token = block[at++];
    const literals = lengthFrom(token >> 4);
    size += literals;
    at += literals;
    if (at === block.length) return size;
    at += 2;
    size += 4 + lengthFrom(token & 15);
  }
  return NaN;
}

async function lz4Block(): Promise<Unpack> {
  const { decompressLz4Raw } = await import('hyparquet-compressors');
  return (block, size) => {
    ensure(sizeOfLz4(block) === size);
    return decompressLz4Raw(block, size);
  };
}

/** Some writers mean one block by this codec. Hadoop means many, each after its unpacked and packed sizes. */
async function lz4(): Promise<Unpack> {
  const unpack = await lz4Block();
  return (page, size) => {
    if (sizeOfLz4(page) === size) return unpack(page, size);
    const [view, unpacked] = [viewOf(page), new Uint8Array(size)];
    let length = 0;
    for (let at = 0; at < page.length;) {
      const [stated, packed] = [view.getUint32(at), view.getUint32(at + 4)];
      ensure((length += stated) <= size);
      unpacked.set(unpack(page.subarray(at + 8, (at += 8 + packed)), stated), length - stated);
    }
    return unpacked.subarray(0, length);
  };
}

const CODECS = { SNAPPY: snappy, GZIP: gzip, BROTLI: brotli, ZSTD: zstd, LZ4: lz4, LZ4_RAW: lz4Block };

/** Only the decoders of these codecs load. */
export async function compressorsFor(
  codecs: readonly (CompressionCodec | undefined)[],
): Promise<Compressors> {
  const compressors: Record<string, Unpack> = {};
  for (const [codec, load] of Object.entries(CODECS)) {
    if (!codecs.includes(codec as CompressionCodec)) continue;
    const unpack = await load();
    // A column of nulls has an empty page, which some decoders take for damage.
    compressors[codec] = (page, size) => (size === 0 ? new Uint8Array(0) : unpack(page, size));
  }
  return compressors;
}
