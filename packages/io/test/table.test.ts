import { formatDay, readTable, TABLE_LIMITS } from '@kolmo/io';
import { InputError } from '@kolmo/kernel/errors';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

const CLEAN = 'name,spot,rate\nann,1234.5,-0.25\nbob,99,0.5\ncid,2000,1.75\n';

function contents(input, options) {
  const table = readTable(input, options);
  return [
    table.column('name').cells,
    [...table.column('spot').numbers()],
    [...table.column('rate').numbers()],
  ];
}

const semicolons = CLEAN.replaceAll(',', ';');
const decimalCommas = semicolons.replaceAll('.', ',');
const belowHeader = (row) => CLEAN.replace('\n', `\n${row}\n`);

describe('the same table, saved in other ways', () => {
  test.each(
    Object.entries({
      clean: CLEAN,
      crlf: CLEAN.replaceAll('\n', '\r\n'),
      cr: CLEAN.replaceAll('\n', '\r'),
      'UTF-8 with a mark': Buffer.from(`\ufeff${CLEAN}`),
      'UTF-16': Buffer.from(`\ufeff${CLEAN}`, 'utf16le'),
      semicolons,
      decimalCommas,
      'thousands points': decimalCommas.replace('1234', '1.234').replace('2000', '2.000'),
      'thousands spaces': decimalCommas.replace('1234', '1\u202f234'),
      'thousands commas': CLEAN.replace('1234.5', '"1,234.5"').replace('2000', '"2,000"'),
      'quoted decimal commas': decimalCommas.replace(/[^;\n]+/g, '"$&"').replaceAll(';', ','),
      tabs: CLEAN.replaceAll(',', '\t'),
      'aligned with spaces': CLEAN.replaceAll(',', '   '),
      'spaces around quotes': CLEAN.replace(/[^,\n]+/g, ' "$&" '),
      markdown: belowHeader('---,---:,---').replace(/^.+$/gm, '| $& |').replaceAll(',', ' | '),
      'separator line': `sep=;\n${semicolons}`,
      titles: `Prices, as of today\n\nSource,Bank\n${CLEAN}`,
      'padded title': `Prices;;\n;;\n${decimalCommas}`,
      'group names': `who,market,\n${CLEAN}`,
      units: belowHeader(',USD,(%)'),
      'empty rows': belowHeader('\n  \n,,'),
      'trailing separators': CLEAN.replaceAll('\n', ',\n'),
      'repeated header': CLEAN.replace('cid', 'name,spot,rate\ncid'),
      'total and footnote': `${CLEAN}Total,3333.5,2\n\nSource: a bank\n`,
      'header case': CLEAN.replace('name,spot,rate', 'Name , SPOT,Ra_te'),
      'accounting signs': CLEAN.replace('-0.25', '(0.25)').replace('99', '$99.00'),
      'typographic minus': CLEAN.replace('-', '−'),
      percent: CLEAN.replace('-0.25', '-25%'),
      exponents: decimalCommas.replace('2000', '2,000E+03'),
    }),
  )('%s', (_, input) => {
    expect(contents(input)).toEqual([
      ['ann', 'bob', 'cid'],
      [1234.5, 99, 2000],
      [-0.25, 0.5, 1.75],
    ]);
  });
});

test('any numbers and text survive any separator and decimal mark', () => {
  const row = fc.tuple(
    fc.stringMatching(/^x[a-z ,;"\n|]{0,12}y$/),
    fc.double({ noNaN: true, noDefaultInfinity: true }),
  );
  fc.assert(
    fc.property(
      fc.array(row, { maxLength: 20 }),
      fc.constantFrom(',', ';', '\t', '|'),
      fc.constantFrom('.', ','),
      (drawn, separator, mark) => {
        const rows = [...drawn, ['xy', 0.5]];
        const cell = (value) => `"${String(value).replace('.', mark).replaceAll('"', '""')}"`;
        const table = readTable(
          [['text', 'value'], ...rows].map((cells) => cells.map(cell).join(separator)).join('\r\n'),
        );
        expect(table.column('text').cells).toEqual(rows.map(([text]) => text));
        expect([...table.column('value').numbers()]).toEqual(rows.map(([, value]) => value + 0));
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});

test('lines count titles, empty rows and line breaks inside cells', () => {
  const table = readTable('\r\nTitle\r\na,b,c\r\n"x\r\ny",1,2\r\n\r\nz,3,4');
  expect([table.headerLine, table.lines, table.titles[0].line]).toEqual([3, [4, 7], 2]);
});

test('one column may hold decimal commas, or sentences with commas', () => {
  expect([...readTable('x\n1,5\n2,25\n3').column('x').numbers()]).toEqual([1.5, 2.25, 3]);
  expect(readTable('headline\nUp, then down\nFlat\nDown, up, down').column('headline').cells).toHaveLength(3);
});

test('quotation marks inside text stay there', () => {
  const table = readTable('text,x\n"Buy" says a bank,1\n "a, ""b"" c" ,2\n5" disk,3\n"",4');
  expect(table.column('text').cells).toEqual(['"Buy" says a bank', 'a, "b" c', '5" disk', '']);
  expect([...table.column('x').numbers()]).toEqual([1, 2, 3, 4]);
});

test('a matrix keeps its numeric header, with or without a corner', () => {
  expect(readTable('Strike,30,60\n90,0.2,0.3\n100,0.2,0.3').names).toEqual(['Strike', '30', '60']);
  expect(readTable(',30,60\n90,0.2,0.3\n100,0.2,0.3').names).toEqual(['', '30', '60']);
});

test('a slip in the first row does not make it the header', () => {
  expect(readTable('x\noops\n1\n2\n3').names).toEqual(['x']);
  expect(readTable('x,y\noops,1\n1,2\n2,3').names).toEqual(['x', 'y']);
});

test('single-byte encodings are read when named, and noted when not', () => {
  const bytes = Uint8Array.from([...Buffer.from('unit,x\n'), 0x80, ...Buffer.from(',1')]);
  expect(readTable(bytes, { encoding: 'windows-1252' }).column('unit').cells).toEqual(['€']);
  expect(readTable(bytes).notes.join()).toMatch(/Line 2 .* UTF-8/);
});

describe('dates', () => {
  const days = (text, options) =>
    readTable(text, options)
      .column('d')
      .dates()
      .map(({ day }) => formatDay(day));

  test.each([
    '2024-03-15',
    '2024/3/15',
    '20240315',
    '03/15/2024',
    '15/03/24',
    '15.03.2024',
    '15-Mar-24',
    '15MAR2024',
    'Fri Mar 15 2024',
    'Friday, March 15th, 2024',
    '15 March 2024',
    '2024-03-15 00:00:00',
    '2024-03-15T23:30:00-05:00',
    '3/15/2024 4:00 PM',
    '45366',
    '1710504000000',
  ])('%s', (cell) => {
    expect(days(`d;x\n${cell};1`)).toEqual(['2024-03-15']);
  });

  test('keep their time of day and zone', () => {
    const [date] = readTable('d,x\nJan 2 1970 @ 2:03 PM ET,1').column('d').dates();
    expect(date).toEqual({ day: 1, seconds: 14 * 3600 + 180, zone: 'ET' });
  });

  test('take their order from the column, the table or the caller', () => {
    expect(days('d,x\n01/02/2024,1\n13/02/2024,2')[0]).toBe('2024-02-01');
    expect(days('d,e\n01/02/2024,01/31/2024')[0]).toBe('2024-01-02');
    expect(days('d,x\n01/02/2024,1', { dateOrder: 'day-first' })[0]).toBe('2024-02-01');
  });

  test('are refused when ambiguous or impossible', () => {
    expect(() => days('d,x\n01/02/2024,1')).toThrow(/line 2.*2024-01-02 or 2024-02-01/);
    expect(() => days('d,x\n13/02/2024,1\n02/13/2024,1\n01/02/2024,1')).toThrow(/line 4.*could be/);
    expect(() => days('d,x\n2023-02-28,1\n2023-02-29,1')).toThrow(/line 3.*not a date/);
  });
});

describe('faults', () => {
  test.each([
    ['', /is empty/],
    ['a,b\n', /no rows below its header/],
    ['1,2\n3,4\n5,6', /no header/],
    ['a,b\n1,2\n1O,3', /line 3: column "a" has "1O", which is not a number/],
    ['a,b\n1,2\n,3', /line 3: column "a" is empty/],
    ['a,b\n1,2\n0x10,3\nInfinity,3\n1e999,3\n4,5\n4,5\n4,5\n4,5', /line 3.*first of 3/],
    ['a,b\n1,2\n1,234.5,3\n4,5', /line 3: the row has 3 cells where the header has 2/],
    ['a,b,c\n1,2,3\n4,5,6\n7,8', /line 4: the row has 2 cells/],
    ['a;b\n1,234;5', /line 2.*1234 or 1\.234/],
    ['a;b\n1.234;5', /line 2.*1\.234 or 1234/],
    ['a;b\n1.5;1\n2.5;1\n3,5;1', /line 4.*decimal mark/],
    ['a,b\n1,x\n2,"y\n3,z', /line 3: a quotation mark/],
    ['a,b\n1,x\n2,"y\n3,z\n4,"w"\n5,v', /line 3: a quotation mark/],
    ['a,a\n1,2', /columns 1 and 2 are all named "a"/],
    ['x,y\n1,2', /no column is named "a". The columns are "x" and "y"/],
    ['PK\u0003\u0004', /xlsx/],
    ['{"a": 1}', /JSON/],
  ])('%j', (text, message) => {
    const read = () => readTable(text).column('a').numbers();
    expect(read).toThrow(InputError);
    expect(read).toThrow(message);
  });

  test('carry their place, and come back as data on request', () => {
    const column = readTable('x,strike\n1,2\n1,two\n1,NA\n1,3', { name: 'f.csv' }).column('strike');
    expect(() => column.numbers()).toThrow(expect.objectContaining({ place: { line: 3, column: 2 } }));
    expect([...column.tryNumbers().faults.keys()]).toEqual([1, 2]);
    expect([...column.tryNumbers({ allowMissing: true }).faults.keys()]).toEqual([1]);
    expect(() => readTable('strke,x\n1,2').column('strike')).toThrow('Did you mean "strke"?');
  });

  test('past a limit, the table is refused', () => {
    expect(() => readTable(new Uint8Array(TABLE_LIMITS.bytes + 1))).toThrow(/256 MiB/);
    expect(() => readTable('\n'.repeat(TABLE_LIMITS.rows + 1))).toThrow(/5,000,000 rows/);
    expect(() => readTable('a,'.repeat(TABLE_LIMITS.columns + 1))).toThrow(/10,000 columns/);
    expect(() => readTable('a'.repeat(TABLE_LIMITS.rowBytes + 1))).toThrow(/line 1.*1 MiB/);
  });

  test('are the only way in which arbitrary text fails', () => {
    const text = fc.string({ unit: fc.constantFrom(...'ab12,,;."\n\n\t -/'), maxLength: 60, size: 'max' });
    fc.assert(
      fc.property(text, (input) => {
        try {
          const table = readTable(input);
          for (const column of table.columns) expect(column.tryNumbers().values).toHaveLength(table.rowCount);
        } catch (error) {
          expect(error).toBeInstanceOf(InputError);
        }
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});

test('1.000 beside whole numbers in a file of semicolons is ambiguous, whatever other columns show', () => {
  const table = readTable('rate;quantity\n0.25;250\n0.5;1.000');
  expect(() => table.column('quantity').numbers()).toThrow('could be 1 or 1000');
});

test('numbers name the columns of a matrix whose corner is a word above numbered rows', () => {
  expect(readTable('Laufzeit,2,10\n6M,91,82\n5Y,88,74').names).toEqual(['Laufzeit', '2', '10']);
  expect(() => readTable('Alpha,2,10\nBravo,91,82\nDelta,88,74')).toThrow('no header');
});
