/** One part of a result, in words and numbers that both the terminal and the HTML report show. */
export type Section = Facts | Grid | Notes;

export interface Facts {
  readonly title: string;
  /** The third entry gives the unit or the meaning. */
  readonly facts: readonly (readonly [label: string, value: string, remark?: string])[];
}

export interface Grid {
  readonly title: string;
  readonly header: readonly string[];
  /** Columns that hold words. The others hold numbers, and align right. */
  readonly textColumns: readonly number[];
  readonly rows: readonly (readonly string[])[];
}

export interface Notes {
  readonly title: string;
  readonly notes: readonly string[];
  readonly isWarning?: boolean;
}

export const notesSection = (notes: readonly string[]): Notes[] =>
  notes.length > 0 ? [{ title: 'Notes', notes }] : [];

export const warningSection = (notes: readonly string[]): Notes[] =>
  notes.length > 0 ? [{ title: 'Warning', notes, isWarning: true }] : [];

/** Without the columns that are empty in every row. */
export function grid({ title, header, rows, textColumns }: Grid): Grid {
  const filled = [...header.keys()].filter((i) => rows.some((row) => row[i] !== ''));
  const kept = (row: readonly string[]): string[] => filled.map((i) => row[i]);
  const text = textColumns.map((i) => filled.indexOf(i)).filter((i) => i >= 0);
  return { title, header: kept(header), textColumns: text, rows: rows.map(kept) };
}
