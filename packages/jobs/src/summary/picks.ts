// Which few of many items to show.

/** At most `most` items, evenly spaced, with the first and the last. */
export function thinned<Item>(items: readonly Item[], most: number): readonly Item[] {
  if (items.length <= most) return items;
  return Array.from({ length: most }, (_, k) => items[Math.round((k * (items.length - 1)) / (most - 1))]);
}

export const someSteps = (steps: number, most: number): readonly number[] =>
  thinned([...Array(steps).keys()], most);

export const worstMiss = <Quote extends { readonly residual: number }>(quotes: readonly Quote[]): Quote =>
  quotes.reduce((a, b) => (Math.abs(b.residual) > Math.abs(a.residual) ? b : a));
