// A result's sections as plain text.
import type { Facts, Grid, Section } from '@kolmo/jobs';

const WIDTH = 110;

/** Control characters from a user's file must not reach the terminal, which would obey them. */
export const printable = (text: string): string => text.replace(/\p{Cc}/gu, ' ');

function aligned(rows: readonly (readonly string[])[], isText: (column: number) => boolean): string[] {
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, i) => (widths[i] = Math.max(widths[i] ?? 0, cell.length)));
  const pad = (cell: string, i: number): string =>
    !isText(i) ? cell.padStart(widths[i]) : i < widths.length - 1 ? cell.padEnd(widths[i]) : cell;
  return rows.map((row) => row.map(pad).join('  ').trimEnd());
}

const factLines = ({ facts }: Facts): string[] =>
  aligned(
    facts.map(([label, value, remark = '']) => [label, value, remark]),
    () => true,
  );

const gridLines = ({ header, rows, textColumns }: Grid): string[] =>
  aligned([header, ...rows], (column) => textColumns.includes(column));

function wrapped(note: string): string[] {
  const lines = note.match(new RegExp(`\\S.{0,${WIDTH - 5}}(?=\\s|$)|\\S+`, 'g')) ?? [];
  return lines.map((line, i) => `${i === 0 ? '-' : ' '} ${line}`);
}

function linesOf(section: Section): string[] {
  if ('facts' in section) return factLines(section);
  return 'rows' in section ? gridLines(section) : section.notes.flatMap(wrapped);
}

export function asText(sections: readonly Section[]): string {
  const indented = (line: string): string => `  ${printable(line)}\n`;
  return sections.map((section) => `${section.title}\n${linesOf(section).map(indented).join('')}`).join('\n');
}
