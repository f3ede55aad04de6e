// The files beside this test were written with openpyxl and pyarrow from the values that it expects.
import { readFileSync } from 'node:fs';
import { loadTable, readTable } from '@kolmo/io';
import { writeCsv, writeParquet } from '@kolmo/io/write';
import { InputError } from '@kolmo/kernel/errors';
import fc from 'fast-check';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';

const file = (name) => new Uint8Array(readFileSync(new URL(`files/${name}`, import.meta.url)));
const cellsOf = (table) => Object.fromEntries(table.columns.map(({ name, cells }) => [name, cells]));
const book = file('quotes-1904.xlsx');
const QUOTES = 'xl/worksheets/sheet3.xml';

function edited(path, from, to) {
  const parts = unzipSync(book);
  const text = strFromU8(parts[path]);
  expect(text).toContain(from);
  return zipSync({ ...parts, [path]: strToU8(text.replace(from, to)) }, { level: 0 });
}

describe('a workbook', () => {
  test('gives the table behind its cover page and hidden sheet, with the numbers of its rows', async () => {
    const table = await loadTable(book);
    expect(cellsOf(table)).toEqual({
      x: ['1.234', '1e-7'],
      'Vol (%)': ['0.2', '0.215'],
      date: ['2027-01-02', '2027-02-01'],
      stamp: ['2027-01-02T16:00:00', '2027-01-02T09:31:07'],
      id: ['007', '#DIV/0!'],
      ok: ['true', '16:00:00'],
    });
    expect(table.lines).toEqual([4, 5]);
    expect(table.notes[0]).toBe('Sheet "Quotes" was read, and not "Read me".');
    expect(table.columns.filter((column) => column.showsPercent).map(({ name }) => name)).toEqual([
      'Vol (%)',
    ]);
  });

  test('keeps its numbers whatever the decimal mark', async () => {
    expect([...(await loadTable(book, { decimalMark: ',' })).column('x').numbers()]).toEqual([1.234, 1e-7]);
  });

  test('keeps its dates under either spelling of the 1904 flag', async () => {
    const table = await loadTable(edited('xl/workbook.xml', 'date1904="1"', 'date1904="true"'));
    expect(table.column('date').cells[0]).toBe('2027-01-02');
  });

  test('gives another sheet by name or position', async () => {
    expect((await loadTable(book, { sheet: 'old' })).names).toEqual(['a', 'b']);
    expect((await loadTable(book, { sheet: 2 })).names).toEqual(['a', 'b']);
    await expect(loadTable(book, { sheet: 'Quote' })).rejects.toThrow('Did you mean "Quotes"?');
    await expect(loadTable('a\n1', { sheet: 1 })).rejects.toThrow('not a workbook');
  });

  test('may leave out the places of its cells', async () => {
    const parts = unzipSync(book);
    const bare = strFromU8(parts[QUOTES]).replace(/(<c r="[A-Z]\d+"[^]*?<\/c><c) r="[A-Z]\d+"/g, '$1');
    expect(bare.length).toBeLessThan(strFromU8(parts[QUOTES]).length);
    const table = await loadTable(zipSync({ ...parts, [QUOTES]: strToU8(bare) }));
    expect(cellsOf(table)).toEqual(cellsOf(await loadTable(book)));
  });

  test.each(['1000000000', '1e15', '-1'])('is refused if a row has the number %s', async (number) => {
    await expect(loadTable(edited(QUOTES, '<row r="4"', `<row r="${number}"`))).rejects.toThrow(
      /outside the sheet/,
    );
  });

  test('is refused if a digit has been damaged', async () => {
    const bytes = Buffer.from(edited(QUOTES, '1.234', '1.234'));
    bytes.write('7', bytes.indexOf('1.234'));
    await expect(loadTable(bytes)).rejects.toThrow(/damaged.*checksum/);
  });

  test('is refused past a limit, before it is unpacked or filled in', async () => {
    await expect(loadTable(edited(QUOTES, 'r="C6"', 'r="ZZ1000000"'))).rejects.toThrow(/row 1000000.*cells/);
    const bytes = Buffer.from(edited(QUOTES, '1.234', '1.234'));
    // The unpacked size stands 22 bytes before the part's name in the archive's directory.
    bytes.writeUInt32LE(2 ** 30, bytes.lastIndexOf(QUOTES) - 22);
    await expect(loadTable(bytes)).rejects.toThrow(/unpacks to more than the limit of 500 MiB/);
  });
});

test.each(['zstd.parquet', 'lz4.parquet'])('%s keeps its typed cells exact', async (name) => {
  const table = await loadTable(file(name));
  expect(cellsOf(table)).toEqual({
    x: ['1.234', '0.30000000000000004', ''],
    f: ['0.5', '', '-2'],
    i: ['1', '4611686018427387905', '-3'],
    d: ['2027-01-02', '', '1960-02-29'],
    ts: ['2027-01-02', '2027-01-02T16:00:10', '1960-01-01T00:00:00.12'],
    tz: ['2027-01-02T16:00:00.123456789Z', '1970-01-01T00:00:00Z', ''],
    s: ['é', '', '=1'],
    dec: ['1.1', '-0.3', ''],
    b: ['true', 'false', ''],
    l: ['[1,2]', '[]', ''],
    t: ['16:00:00', '', ''],
  });
  expect(table.column('tz').tryDates().values[1]).toEqual({ day: 0, seconds: 0, zone: 'UTC' });
  expect(() => table.column('x').numbers()).toThrow('line 4: column "x" is empty');
});

test.each([
  ['an old workbook', Uint8Array.of(0xd0, 0xcf, 0x11, 0xe0, 0xa1, 0xb1), /old xls.*Save the table as/],
  ['another archive', zipSync({ 'a.csv': strToU8('a\n1') }), /not an xlsx workbook/],
  ['half a workbook', book.subarray(0, 3000), /cut short/],
  ['half a Parquet file', file('zstd.parquet').subarray(0, 900), /cut short/],
])('%s is refused by name', async (_, bytes, message) => {
  await expect(loadTable(bytes)).rejects.toThrow(InputError);
  await expect(loadTable(bytes)).rejects.toThrow(message);
});

test('the text reader points to the one for all formats', () => {
  expect(() => readTable(book)).toThrow(/loadTable/);
});

describe('writing', () => {
  test.each([writeCsv, writeParquet])('%o keeps every bit of a number', async (write) => {
    const numbers = fc.array(fc.double({ noNaN: true, noDefaultInfinity: true }), { minLength: 1 });
    await fc.assert(
      fc.asyncProperty(numbers, async (drawn) => {
        const x = drawn.map((value) => value + 0);
        const table = await loadTable(await write({ x, id: x.map((_, row) => `a,"${row}"`) }));
        expect([...table.column('x').numbers()]).toEqual(x);
        expect(table.column('id').cells).toEqual(x.map((_, row) => `a,"${row}"`));
      }),
      { seed: 1 },
    );
  });

  test('leaves negative numbers alone, and lets no text start a formula', () => {
    const cells = [-1.5, '-2e-3', '=1+1', ' @a', '-A1', '+1+1', '＝1', 'a;=b', 'a-b', NaN];
    expect(writeCsv({ '=x': cells }).split('\n')).toEqual([
      "'=x",
      '-1.5',
      '-2e-3',
      "'=1+1",
      "' @a",
      "'-A1",
      "'+1+1",
      "'＝1",
      "a;'=b",
      'a-b',
      '""',
      '',
    ]);
  });

  test('keeps the order of a Map, and refuses columns of unequal length', () => {
    expect(
      writeCsv(
        new Map([
          ['b', [true]],
          ['1', [null]],
        ]),
      ),
    ).toBe('b,1\ntrue,\n');
    expect(() => writeCsv({ a: [1], b: [] })).toThrow('Column "b" has 0 rows, but "a" has 1.');
  });
});

test('a run in a Parquet page that is longer than the page is refused', async () => {
  const bytes = await writeParquet({ name: Array.from({ length: 40 }, (_, k) => (k < 20 ? 'a' : 'b')) });
  const messages = new Set();
  for (let at = 4; at < 80; at++) {
    const damaged = bytes.slice();
    damaged.set([254, 255, 255, 255, 7], at);
    messages.add(
      await loadTable(damaged).catch((error) => (error instanceof InputError ? error.message : error)),
    );
  }
  expect([...messages].join()).toContain('the sizes in a page are wrong');
});

test('a run among the levels of a plain page that is longer than the page is refused', async () => {
  const bytes = file('plain.parquet');
  expect(cellsOf(await loadTable(bytes)).x).toHaveLength(40);
  // The length of the levels, and then one run of 40 values that are present.
  const at = Buffer.from(bytes).indexOf(Uint8Array.of(2, 0, 0, 0, 80, 1));
  bytes.set([6, 0, 0, 0, 254, 255, 255, 255, 7, 1], at);
  await expect(loadTable(bytes)).rejects.toThrow('the sizes in a page are wrong');
});
