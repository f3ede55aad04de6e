const MODULUS = 2 ** 31 - 1;

/** The uniform numbers that the peers build their inputs from. */
export function lehmer(count: number): Float64Array {
  let state = 1;
  return new Float64Array(count).map(() => (state = (state * 48_271) % MODULUS) / MODULUS);
}
