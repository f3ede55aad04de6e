// Random numbers for plain loops, such as shuffles. Simulations draw theirs in kernels.

/** Knuth's 64-bit linear congruential generator: ample for shuffling. */
export function seededIntegers(seed: number): (bound: number) => number {
  let state = BigInt(seed);
  return (bound) => {
    state = BigInt.asUintN(64, state * 6364136223846793005n + 1442695040888963407n);
    return Number((state * BigInt(bound)) >> 64n);
  };
}

/** Marsaglia's xorshift128, started from the seed's own generator. */
export function seededUniform(seed: number): () => number {
  const draw = seededIntegers(seed);
  const state = Int32Array.from({ length: 4 }, () => 1 + draw(2 ** 32 - 1));
  return () => {
    const mixed = state[0] ^ (state[0] << 11);
    state[0] = state[1];
    state[1] = state[2];
    state[2] = state[3];
    state[3] ^= (state[3] >>> 19) ^ mixed ^ (mixed >>> 8);
    return (state[3] >>> 0) / 2 ** 32;
  };
}

/** The numbers below `count` in a random order. */
export function shuffled(count: number, draw: (bound: number) => number): Uint32Array {
  const order = new Uint32Array(count).map((_, i) => i);
  for (let i = count - 1; i > 0; i--) {
    const j = draw(i + 1);
    [order[i], order[j]] = [order[j], order[i]];
  }
  return order;
}
