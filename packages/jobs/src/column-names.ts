/** `name`, or else `name 2` and so on. */
export function freeName(name: string, taken: ReadonlyMap<string, unknown>): string {
  let free = name;
  for (let copy = 2; taken.has(free); copy++) free = `${name} ${copy}`;
  return free;
}
