/** NaN for no values. NaNs among the values are left out. */
export function median(values: ArrayLike<number>): number {
  const sorted = new Float64Array(values).sort();
  let count = sorted.length;
  while (count > 0 && Number.isNaN(sorted[count - 1])) count--;
  const half = count >> 1;
  return count % 2 === 1 ? sorted[half] : (sorted[half - 1] + sorted[half]) / 2;
}

/** The least and greatest of the values that are not NaN. */
export function range(values: Iterable<number>): [least: number, greatest: number] {
  let [least, greatest] = [Infinity, -Infinity];
  for (const value of values) {
    if (value < least) least = value;
    if (value > greatest) greatest = value;
  }
  return [least, greatest];
}

/** Whether more than half of the items pass. False for no items. */
export function mostly<Item>(
  items: readonly Item[],
  passes: (item: Item, index: number) => unknown,
): boolean {
  return items.filter(passes).length * 2 > items.length;
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** A number for a message, without rounding noise. */
export function show(value: number, digits = 7): string {
  return String(Number(value.toPrecision(digits)));
}
