import { readTable, streamTable } from '@kolmo/io';
import { expect, test } from 'vitest';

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
