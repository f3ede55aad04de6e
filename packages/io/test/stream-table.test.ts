import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readTable, streamTable } from '@kolmo/io';
import { streamFile } from '@kolmo/io/files';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, onTestFinished, test } from 'vitest';

const AWKWARD = [
  'plain words',
  '"two\nlines"',
  '"a ""quoted"" word"',
  'a 5" nail',
  '"semi;colon, comma"',
  'é€😀',
  '',
  '"""\n"',
];

function* partsOf(bytes, size) {
  for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
}

async function streamed(bytes, size) {
  const tables = [];
  for await (const table of streamTable(partsOf(bytes, size), { name: 'news.csv' })) tables.push(table);
  return tables;
}

const rowsOf = (table) =>
  table.lines.map((line, row) => `${line} ${table.cellsOf(row).join('|')} ${table.malformed.has(row)}`);

const fileOf = (separator, rows) =>
  [
    'An export',
    '',
    ['id', 'text', 'note'].join(separator),
    ...Array.from({ length: rows }, (_, row) =>
      row % 997 === 500 ? 'stray' : [row, AWKWARD[row % 8], 'x'.repeat(200)].join(separator),
    ),
    'A footnote',
  ].join('\n');

test.each([
  [',', '\n', 'utf8', 1009],
  [';', '\r\n', 'utf8', 211],
  ['\t', '\r', 'utf16le', 4097],
])(
  'pieces with %j and %j in %s hold the rows and lines of the whole',
  async (separator, lineEnd, encoding, size) => {
    const bytes = Buffer.from(`\ufeff${fileOf(separator, 6000).replaceAll('\n', lineEnd)}`, encoding);
    const tables = await streamed(bytes, size);
    expect(tables.length).toBeGreaterThan(50);
    expect(tables.flatMap(rowsOf).join('\n')).toBe(rowsOf(readTable(bytes)).join('\n'));
  },
);

test('a fault late in the file names its line', async () => {
  const text = `id,text\n${`1,${'x'.repeat(200)}\n`.repeat(8000)}2,"never closed\n3,more\n`;
  await expect(streamed(Buffer.from(text), 2 ** 16)).rejects.toThrow('news.csv, line 8002: a quotation mark');
});

test('Parquet comes a row group at a time, and a file of it is read only as far as it is needed', async () => {
  const data = Float64Array.from({ length: 150_000 }, (_, row) => Math.sin(row));
  const columnData = [{ name: 'x', data, type: 'DOUBLE' }];
  const bytes = new Uint8Array(parquetWriteBuffer({ columnData, rowGroupSize: 60_000 }));
  const folder = mkdtempSync(join(tmpdir(), 'kolmo-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, 'moves.parquet');
  writeFileSync(path, bytes);
  for (const source of [partsOf(bytes, 2 ** 16), streamFile(path)]) {
    const found = [];
    for await (const table of streamTable(source))
      found.push([table.lines[0], table.rowCount, table.column('x').numbers().at(-1)]);
    expect(found).toEqual([
      [2, 60_000, data[59_999]],
      [60_002, 60_000, data[119_999]],
      [120_002, 30_000, data[149_999]],
    ]);
  }
  const tables = streamTable(streamFile(path));
  await tables.next();
  writeFileSync(path, bytes.subarray(0, 1000));
  await expect(tables.next()).rejects.toThrow('cut short while it was being read');
});
