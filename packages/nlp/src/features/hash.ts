// Features are 32-bit hashes, so that a model holds no text and scoring makes no strings.

/** One step of FNV-1a. */
export const withCharacter = (hash: number, code: number): number => Math.imul(hash ^ code, 0x01000193);

export function hashOf(text: string, length: number = text.length): number {
  let hash = 0x811c9dc5 | 0;
  for (let i = 0; i < length; i++) hash = withCharacter(hash, text.charCodeAt(i));
  return hash;
}

/** Depends on the order of the two. */
export function mix(first: number, second: number): number {
  let hash = (Math.imul(first, 0x9e3779b1) + second) | 0;
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  return hash ^ (hash >>> 13);
}

/** Numbers distinct hashes from 0, in the order they are added. Open addressing is several times faster than a Map. */
export class HashIndex {
  size = 0;
  /** Pairs of a hash and its number plus one. */
  #slots = new Int32Array(2 ** 11);
  #shift = 22;

  #slotOf(hash: number): number {
    const slots = this.#slots;
    let slot = (Math.imul(hash, 0x9e3779b1) >>> this.#shift) << 1;
    while (slots[slot + 1] !== 0 && slots[slot] !== hash) slot = (slot + 2) & (slots.length - 1);
    return slot;
  }

  /** -1 if it was never added. */
  find(hash: number): number {
    return this.#slots[this.#slotOf(hash) + 1] - 1;
  }

  add(hash: number): number {
    if (4 * this.size >= this.#slots.length) this.#grow();
    const slot = this.#slotOf(hash);
    this.#slots[slot] = hash;
    return (this.#slots[slot + 1] ||= ++this.size) - 1;
  }

  /** By number. */
  hashes(): Int32Array {
    const [slots, hashes] = [this.#slots, new Int32Array(this.size)];
    for (let slot = 0; slot < slots.length; slot += 2) {
      if (slots[slot + 1] !== 0) hashes[slots[slot + 1] - 1] = slots[slot];
    }
    return hashes;
  }

  #grow(): void {
    const hashes = this.hashes();
    this.#slots = new Int32Array(2 * this.#slots.length);
    this.#shift--;
    this.size = 0;
    for (const hash of hashes) this.add(hash);
  }
}
