/** `name`, or else `name 2` and so on. */
export function freeName(name: string, taken: ReadonlyMap<string, unknown>): string {
  let free = name;
  for (let copy = 2; taken.has(free); copy++) free = `${name} ${copy}`;
  return free;
}

/** Records as columns, for `writeCsv` or `writeParquet` of @kolmo/io/write. */
export const columnsOf = <Row, Name extends keyof Row & string>(
  rows: readonly Row[],
  names: readonly Name[],
): Record<string, Row[Name][]> =>
  Object.fromEntries(names.map((name) => [name, rows.map((row) => row[name])]));
