// Which rows of a table are netted, and whose credit each netting set has.
import { type Column, plainName, type Table } from '@kolmo/io';
import { list, quote } from '@kolmo/kernel/messages';
import { columnFor } from '../risk/rows.js';
import { isBlank } from '../trades/cells.js';
import type { ExposureJob } from './schema.js';

export interface Netting {
  /** The names of the columns that say so. */
  readonly columns: readonly string[];
  /** The netting set of each row, if the table names any. */
  readonly sets: readonly string[] | undefined;
  /** The job's, where a netting set without an entry has its counterparty's. */
  readonly credit: ExposureJob['credit'];
  readonly notes: readonly string[];
}

/** The first that the table has is taken. */
const COUNTERPARTIES = [/^(?:counterpart(?:y|yname|yid)|cpty)$/, /^client$/];
const NETTING_SETS = /^netting(?:set|agreement)(?:id|name)?$/;

/** Without case, spacing and punctuation, but 1-12 is not 11-2. */
const keyOf = (name: string): string =>
  name
    .split(/(?<=\d)[^\p{L}\p{N}]+(?=\d)/u)
    .map(plainName)
    .join(' ') || name;

/** Spellings with one key are one name: one of those `given`, or else the first. */
function namesIn(column: Column, given: readonly string[], notes: string[]): string[] {
  const blank = column.cells.findIndex(isBlank);
  if (blank >= 0) throw column.error(blank, `${column.label} is empty, so the trade cannot be netted`);
  const spelt = new Map([...given, ...column.cells].reverse().map((name) => [keyOf(name), name]));
  const exact = new Set(given);
  const nameOf = (cell: string): string => (exact.has(cell) ? cell : spelt.get(keyOf(cell))!);
  const changed = [...new Set(column.cells)].filter((cell) => nameOf(cell) !== cell);
  if (changed.length > 0)
    notes.push(`Read ${list(changed.map((cell) => `${quote(cell)} as ${quote(nameOf(cell))}`))}.`);
  return column.cells.map(nameOf);
}

export function nettingOf(table: Table, job: ExposureJob): Netting {
  const party = COUNTERPARTIES.map((names) => columnFor(table, job, 'counterparty', names)).find(Boolean);
  const columns = [party, columnFor(table, job, 'nettingSet', NETTING_SETS)].filter(
    (one) => one !== undefined,
  );
  const notes = columns.length > 0 ? [] : ['The table names no counterparty, so all its trades are netted.'];
  const byName = job.credit && Object.values(job.credit).every((one) => Object.hasOwn(Object(one), 'spread'));
  const credits = new Map(byName ? Object.entries(job.credit!) : []);
  const [parties, agreements] = columns.map((column) => namesIn(column, [...credits.keys()], notes));
  const sets = agreements?.map((name, row) => `${parties[row]} / ${name}`) ?? parties;
  sets?.forEach((name, row) => {
    if (!credits.has(name) && credits.has(parties[row])) credits.set(name, credits.get(parties[row]));
  });
  const credit = byName ? Object.fromEntries(credits) : job.credit;
  return { columns: columns.map(({ name }) => name), sets, credit, notes };
}
