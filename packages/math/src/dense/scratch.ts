// Fresh arrays of a few megabytes cost page faults and full garbage collections, which rival the arithmetic.
const spare: ArrayBufferLike[] = [];
const MOST_BYTES = 2 ** 25;
/** Arrays this short come from memory that is in use already. */
const SHORT = 2 ** 12;

/** An array with arbitrary contents. */
export function borrow(length: number): Float64Array {
  if (length < SHORT) return new Float64Array(length);
  // Not a far longer one: posting a view to a worker copies all that is behind it.
  const found = spare.findIndex(({ byteLength }) => byteLength >= 8 * length && byteLength <= 16 * length);
  return found < 0 ? new Float64Array(length) : new Float64Array(spare.splice(found, 1)[0], 0, length);
}

/** Keeps the latest, up to 32 MB in all, for the next borrower. */
export function giveBack(...arrays: Float64Array[]): void {
  for (const { buffer, length } of arrays) if (length >= SHORT) spare.push(buffer);
  let bytes = spare.reduce((total, { byteLength }) => total + byteLength, 0);
  while (bytes > MOST_BYTES) bytes -= spare.shift()!.byteLength;
}
