export interface PhraseMatch<Value> {
  readonly values: readonly Value[];
  /** Positions of its first key, and just past its last. */
  readonly start: number;
  readonly end: number;
}

interface Branch<Value> {
  readonly next: Map<string, Branch<Value>>;
  readonly values: Value[];
}

/** Finds many phrases in one pass over a text's words. */
export class Phrases<Value> {
  readonly #root: Branch<Value> = { next: new Map(), values: [] };

  add(keys: readonly string[], value: Value): void {
    let branch = this.#root;
    for (const key of keys) {
      if (!branch.next.has(key)) branch.next.set(key, { next: new Map(), values: [] });
      branch = branch.next.get(key)!;
    }
    if (!branch.values.includes(value)) branch.values.push(value);
  }

  /** From the left, the longest that fit, without overlaps. */
  findIn(
    keys: readonly string[],
    fits: (value: Value, start: number) => boolean = () => true,
  ): PhraseMatch<Value>[] {
    const matches: PhraseMatch<Value>[] = [];
    for (let start = 0; start < keys.length;) {
      let longest: PhraseMatch<Value> | undefined;
      let branch = this.#root.next.get(keys[start]);
      for (let end = start + 1; branch; branch = branch.next.get(keys[end++])) {
        const values = branch.values.filter((value) => fits(value, start));
        if (values.length > 0) longest = { values, start, end };
      }
      if (longest) matches.push(longest);
      start = longest?.end ?? start + 1;
    }
    return matches;
  }
}
