/** Each number of a Greek, which may be a list or a matrix, under a name such as `delta[1]`. */
export function entriesOf(name: string, value: unknown): [name: string, value: number][] {
  if (typeof value === 'number') return [[name, value]];
  const parts = Object.entries(value ?? {});
  return parts.flatMap(([key, part]) =>
    entriesOf(Array.isArray(value) ? `${name}[${key}]` : `${name}.${key}`, part),
  );
}
