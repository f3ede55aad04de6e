import { brotliCompressSync, gzipSync } from 'node:zlib';
import { Zstd } from '@hpcc-js/wasm-zstd';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, test } from 'vitest';
import { startSite } from './site.js';

const visit = await startSite();
const zstd = await Zstd.load();

test("each codec of Parquet unpacks under the page's policy, and a bomb is refused", async () => {
  const { view, alert } = await visit('chain');
  async function drop(name, codec, pack) {
    const columnData = Object.entries({
      strike: [90, 100],
      expiry: [0.5, 1],
      implied_volatility: [0.2, 0.2],
    }).map(([column, data]) => ({ name: column, data, type: 'DOUBLE' }));
    const buffer = Buffer.from(
      parquetWriteBuffer({ columnData, codec, compressors: pack && { [codec]: pack } }),
    );
    await view.locator('.drop input').setInputFiles({ name, mimeType: 'application/octet-stream', buffer });
    await alert.getByText(name).waitFor();
    return alert.textContent();
  }
  const packers = {
    SNAPPY: undefined,
    GZIP: gzipSync,
    BROTLI: brotliCompressSync,
    ZSTD: (page) => zstd.compress(page),
  };
  for (const [codec, pack] of Object.entries(packers))
    expect(await drop(`${codec}.parquet`, codec, pack)).toContain('“Spot”');
  const bomb = brotliCompressSync(Buffer.alloc(2 ** 24));
  expect(await drop('bomb.parquet', 'BROTLI', () => bomb)).toContain('damaged');
});
