import { squaredDistance } from './sites.js';

const LEAF = 12;

/** Points split at the median of their widest coordinate, again and again, in one permutation. */
export class KdTree {
  readonly #order: Uint32Array;
  /** The coordinate that splits the range whose middle is here. */
  readonly #splits: Uint32Array;
  #reach = 0;

  constructor(
    private readonly points: Float64Array,
    private readonly inputs: number,
  ) {
    this.#order = new Uint32Array(points.length / inputs).map((_, site) => site);
    this.#splits = new Uint32Array(this.#order.length);
    this.#build(0, this.#order.length);
  }

  /** Calls `visit` for each site within a squared distance of `z`, which starts at `reach` and is then what it returns. */
  search(z: Float64Array, reach: number, visit: (site: number, distance: number) => number): void {
    this.#reach = reach;
    this.#descend(z, 0, this.#order.length, visit);
  }

  #descend(
    z: Float64Array,
    from: number,
    to: number,
    visit: (site: number, distance: number) => number,
  ): void {
    if (to - from <= LEAF) {
      for (let at = from; at < to; at++) {
        const distance = squaredDistance(this.points, this.#order[at], z);
        if (distance <= this.#reach) this.#reach = visit(this.#order[at], distance);
      }
      return;
    }
    const middle = (from + to) >> 1;
    const gap = z[this.#splits[middle]] - this.#at(middle, this.#splits[middle]);
    this.#descend(z, gap < 0 ? from : middle + 1, gap < 0 ? middle : to, visit);
    if (gap * gap > this.#reach) return;
    this.#descend(z, middle, middle + 1, visit);
    this.#descend(z, gap < 0 ? middle + 1 : from, gap < 0 ? to : middle, visit);
  }

  #at(position: number, input: number): number {
    return this.points[this.#order[position] * this.inputs + input];
  }

  #build(from: number, to: number): void {
    if (to - from <= LEAF) return;
    const middle = (from + to) >> 1;
    let widest = -1;
    for (let input = 0; input < this.inputs; input++) {
      let low = Infinity;
      let high = -Infinity;
      for (let at = from; at < to; at += 1 + ((to - from) >> 6)) {
        low = Math.min(low, this.#at(at, input));
        high = Math.max(high, this.#at(at, input));
      }
      if (high - low > widest) [widest, this.#splits[middle]] = [high - low, input];
    }
    this.#partition(from, to - 1, middle, this.#splits[middle]);
    this.#build(from, middle);
    this.#build(middle + 1, to);
  }

  /** Hoare's selection: nothing before `middle` ends up above it, and nothing after it below. */
  #partition(first: number, last: number, middle: number, input: number): void {
    const order = this.#order;
    while (first < last) {
      const pivot = this.#at(middle, input);
      let low = first;
      let high = last;
      while (low <= high) {
        while (this.#at(low, input) < pivot) low++;
        while (this.#at(high, input) > pivot) high--;
        if (low > high) break;
        const held = order[low];
        order[low++] = order[high];
        order[high--] = held;
      }
      if (high < middle) first = low;
      if (middle < low) last = high;
    }
  }
}
