import { type DateTime, isMissing, isNumber, parseDate } from '@kolmo/io';
import type { Reading } from './draft.js';
import { valuesOf } from './layout.js';
import { datesIn } from './titles.js';
import type { Right } from './types.js';

/** What a heading such as "Puts" or "Expiry: 17 Jun 2022" says about the rows below it. */
export interface Section {
  readonly right?: Right | undefined;
  readonly expiry?: DateTime | undefined;
}

const MOST_HEADING_CELLS = 2;

/** For each row, the section that it lies in; `undefined` for the headings themselves. */
export function readSections({ table, layout, titles, notes, options }: Reading): (Section | undefined)[] {
  const columns = [layout.strike, ...layout.blocks.map(valuesOf)].filter((column) => column !== undefined);
  const [first, ...others] = columns.map((column) => column.cells);
  let section: Section = {
    right: rightIn(table.titles.at(-1)?.cells.join(' ') ?? ''),
    expiry: titles.expiry?.value ?? parseDate(options.expiry ?? ''),
  };
  let headings = 0;
  const sections = first.map((cell, row) => {
    if (isNumber(cell) || others.some((cells) => isNumber(cells[row]))) return section;
    const filled = table.cellsOf(row).filter((one) => !isMissing(one));
    if (filled.length > MOST_HEADING_CELLS) return section;
    const right = rightIn(filled.join(' '));
    const expiry = datesIn(filled.join(' '), table).at(0)?.value;
    if (!right && !expiry) return section;
    section = { right: right ?? section.right, expiry: expiry ?? section.expiry };
    headings++;
    return undefined;
  });
  if (headings > 0)
    notes.push(`Rows that name only a right or an expiry (${headings} in all) were read as headings.`);
  return sections;
}

function rightIn(text: string): Right | undefined {
  const [hasCalls, hasPuts] = [/\b(?:calls|call options?)\b|^call$/i, /\b(?:puts|put options?)\b|^put$/i].map(
    (word) => word.test(text.trim()),
  );
  return hasCalls === hasPuts ? undefined : hasCalls ? 'call' : 'put';
}
