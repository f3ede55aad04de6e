// Mutates the cells of each reader's sample, and its bytes as text, as a workbook and as Parquet.
import { writeParquet } from '@kolmo/io/write';
import { checkFinite, mutateBytes, mutateJson, NUMBERS } from '../mutations.js';
import { READERS } from '../readers.js';
import { rowsOf, SPELLINGS, textOf } from '../spellings.js';
import { workbookParts, zipped } from '../workbook.js';

// oxfmt-ignore
const CELLS = [
  ...NUMBERS.map(String), '', '#N/A', 'NaN', '1e999', '1,234', '50%', '(5)', '"', 'x', '__proto__', 'constructor', 'Total',
  '1800-01-01', '2299-12-31', '01/02/2027', '2027-02-30 25:00', '2027-03-14T02:30+99:99', '0D', '9999999Y', '=1+1', '\ud83d',
  '9'.repeat(20_000), 'a '.repeat(20_000), `1${' '.repeat(50_000)}x`, '('.repeat(50_000), '1.'.repeat(20_000),
];

function mutateCells(chance, rows) {
  const row = chance.below(chance.oneIn(2) ? rows.length : 3);
  const [column, cell] = [chance.below(rows.at(-1).length), chance.pick(CELLS)];
  const shown = JSON.stringify(cell.slice(0, 30));
  const [change, apply] = chance.pick([
    [`cell ${row},${column} = ${shown}`, () => (rows[row][column] = cell)],
    [`cell ${row},${column} = ${shown}`, () => (rows[row][column] = cell)],
    [
      `column ${column} from row ${row} = ${shown}`,
      () => rows.slice(row, 70).forEach((cells) => (cells[column] = cell)),
    ],
    [`column ${column} removed`, () => rows.forEach((cells) => cells.splice(column, 1))],
    [`column ${column} repeated`, () => rows.forEach((cells) => cells.push(cells[column] ?? ''))],
    [`row ${row} removed`, () => rows.splice(row, 1)],
    [`row ${row} repeated`, () => rows.push(rows[row])],
    [`rows after ${row} removed`, () => rows.splice(row + 1)],
  ]);
  apply();
  return { bytes: Buffer.from(textOf(rows.map((cells) => Array.from(cells, (each = '') => each)))), change };
}

/** Changes an attribute or a value inside the archive, where its checksums hide nothing. */
function mutateWorkbook(chance, rows) {
  const parts = workbookParts(rows);
  const path = chance.pick([...Object.keys(parts), ...Array(4).fill('xl/worksheets/sheet1.xml')]);
  const places = [...parts[path].matchAll(/(?<==")[^"]*|(?<=<v>)[^<]*| \w+="[^"]*"/g)];
  const { 0: old, index } =
    places[chance.below(chance.oneIn(2) ? places.length : Math.min(8, places.length))];
  const values = [
    ...NUMBERS.map(String),
    '',
    'XFD1048576',
    'A1:XFD1048576',
    'A999999999',
    'ZZZZZZZ1',
    's',
    'd',
    'b',
    '&x;',
  ];
  const text =
    old.startsWith(' ') && chance.oneIn(5) ? '' : old.replace(/(?<=")[^"]+|^[^ ].*/, chance.pick(values));
  parts[path] = parts[path].slice(0, index) + text + parts[path].slice(index + old.length);
  return { bytes: zipped(parts), change: `${path} at ${index}: ${old} = ${text}` };
}

async function mutateParquet(chance, rows) {
  const [header, ...body] = rows.filter((cells) => cells.length === rows.at(-1).length);
  const typed = (cell) => (cell === '' ? null : Number.isNaN(Number(cell)) ? cell : Number(cell));
  const columns = new Map(header.map((name, j) => [name, body.map((cells) => typed(cells[j]))]));
  return mutateBytes(chance, await writeParquet(columns));
}

const mutateSaved = (chance, rows) =>
  mutateBytes(chance, Buffer.from(chance.pick(Object.values(SPELLINGS))(rows)));

const SWAPTIONS = [
  {
    quoting: { type: 'bachelier' },
    expiries: ['6M', '5Y'],
    tenors: [2, 10],
    vols: [
      [91, 82],
      [88, 74],
    ],
  },
  {
    '2027-01-04': { '6M': { '2Y': 0.0091, '10Y': 0.0082 } },
    '2027-01-05': [{ expiry: 1, tenor: 2, vol: 0.009 }],
  },
];

function swaptionsInJson(chance) {
  const value = structuredClone(chance.pick(SWAPTIONS));
  const input = `swaptions in JSON: ${mutateJson(chance, value)}`;
  return {
    input,
    run: async () => checkFinite(await READERS.swaptions.read({ contents: JSON.stringify(value) })),
  };
}

export async function caseOf(chance) {
  if (chance.oneIn(20)) return swaptionsInJson(chance);
  const name = chance.pick([...Object.keys(READERS), 'chain', 'chain', 'swaptions']);
  const { sample, read } = READERS[name];
  const mutate = chance.pick([
    mutateCells,
    mutateCells,
    mutateCells,
    mutateSaved,
    mutateWorkbook,
    mutateParquet,
  ]);
  const { bytes, change } = await mutate(chance, rowsOf(sample));
  return {
    input: `${name}: ${mutate.name}, ${change}`,
    run: async () => checkFinite(await read({ name: 'table', contents: bytes })),
  };
}
