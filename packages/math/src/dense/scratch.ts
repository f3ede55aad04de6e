// Fresh arrays of a few megabytes cost page faults and full garbage collections, which rival the arithmetic.
const spare: ArrayBufferLike[] = [];
/** Each holds at most one call's operand, so about 25 MB are kept at worst. */
const MOST_SPARE = 3;

/** An array with arbitrary contents. */
export function borrow(length: number): Float64Array {
  const found = spare.findIndex(({ byteLength }) => byteLength >= 8 * length);
  return found < 0 ? new Float64Array(length) : new Float64Array(spare.splice(found, 1)[0], 0, length);
}

/** Keeps the largest few for the next borrower. */
export function giveBack(...arrays: Float64Array[]): void {
  spare.push(...arrays.map(({ buffer }) => buffer));
  spare.sort((a, b) => a.byteLength - b.byteLength);
  spare.splice(0, spare.length - MOST_SPARE);
}
