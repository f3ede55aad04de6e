import { loadTable, plainName } from '@kolmo/io';
import { InputError } from '@kolmo/kernel/errors';
import type { Entity } from '@kolmo/nlp';
import type { InputFile } from '../options.js';

const ID = ['id', 'ticker', 'symbol'];
const NAMES = /name|alias|entity|company/;

/** A table with a column of ids or tickers, and any columns of names. A cell may hold several, between ; or |. */
export async function readEntities({ contents, name }: InputFile): Promise<Entity[]> {
  const table = await loadTable(contents, { name });
  const id = ID.map((each) => table.find(each)).find(Boolean);
  if (!id) throw table.error(`no column is named id, ticker or symbol. ${table.describeColumns()}`);
  for (const [row, reason] of table.malformed) {
    throw new InputError(`${name}, line ${table.lines[row]}: ${reason}.`, { line: table.lines[row] });
  }
  const columns = table.columns.filter((column) => NAMES.test(plainName(column.name)));
  return id.cells
    .map((cell, row) => ({ id: cell, names: columns.flatMap(({ cells }) => cells[row].split(/[;|]/)) }))
    .filter((entity) => entity.id !== '');
}
