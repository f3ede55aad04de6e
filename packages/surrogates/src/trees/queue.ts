/** A binary heap that gives up its largest gain first. */
export class GainQueue<Item extends { readonly gain: number }> {
  readonly #items: Item[] = [];

  push(item: Item): void {
    const items = this.#items;
    let at = items.length;
    for (; at > 0 && items[(at - 1) >> 1].gain < item.gain; at = (at - 1) >> 1)
      items[at] = items[(at - 1) >> 1];
    items[at] = item;
  }

  pop(): Item | undefined {
    const items = this.#items;
    const last = items.pop();
    if (!last || items.length === 0) return last;
    const top = items[0];
    let at = 0;
    for (let child = 1; child < items.length; child = 2 * at + 1) {
      if (child + 1 < items.length && items[child + 1].gain > items[child].gain) child++;
      if (items[child].gain <= last.gain) break;
      items[at] = items[child];
      at = child;
    }
    items[at] = last;
    return top;
  }
}
