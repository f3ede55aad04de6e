// Threefry-4x32 (Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3", 2011).
import { add, bits, toInt } from '../graph/arithmetic.js';
import type { Expr } from '../graph/node.js';

export type Words = readonly [Expr, Expr, Expr, Expr];

/** The paper finds that 12 pass BigCrush; 13 has published test vectors. */
const ROUNDS = 13;
const KEY_PARITY = 0x1bd11bda;
// oxfmt-ignore
const ROTATIONS = [[10, 26], [11, 21], [13, 27], [23, 5], [6, 20], [17, 11], [25, 10], [18, 20]];

/** For each key, a one-to-one map of 128-bit counters that looks random. */
export function threefry(counter: Words, key: Words): Words {
  const schedule = [...key, key.reduce((parity, word) => bits.xor(parity, word), toInt(KEY_PARITY))];
  const withKey = (words: readonly Expr[], turn: number): Expr[] =>
    words.map((word, k) => add(word, add(schedule[(turn + k) % 5], k === 3 ? turn : 0)));
  const x = withKey(counter, 0);
  const mix = (a: number, b: number, rotation: number): void => {
    x[a] = add(x[a], x[b]);
    x[b] = bits.xor(bits.rotateLeft(x[b], rotation), x[a]);
  };
  for (let round = 0; round < ROUNDS; round++) {
    const [first, second] = ROTATIONS[round % 8];
    mix(0, round % 2 ? 3 : 1, first);
    mix(2, round % 2 ? 1 : 3, second);
    if (round % 4 === 3) x.splice(0, 4, ...withKey(x, (round + 1) / 4));
  }
  return [x[0], x[1], x[2], x[3]];
}
