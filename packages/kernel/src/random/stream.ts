import { InputError } from '../errors.js';
import { add, bits, toInt } from '../graph/arithmetic.js';
import { intParameter, row } from '../graph/inputs.js';
import type { Expr, Value } from '../graph/node.js';
import { quote } from '../messages.js';
import { threefry, type Words } from './threefry.js';

/** The state of one row's generator. A draw returns the next state; drawing twice from one repeats. */
export type RandomStream = Words;

/** Streams that differ in any of these integers are independent. */
export interface RandomStreamOptions {
  /** What the numbers are for, such as 0 for training paths and 1 for pricing paths. */
  readonly stream?: Value;
  /** Whose numbers they are: by default the row's. */
  readonly index?: Value;
  /** One of several streams of a row, such as one for each inner path of a nested simulation. */
  readonly substream?: Value;
}

/** The parameters that give a kernel's streams their seed, which is any safe integer. */
export function seedParameters(seed: number): { 'seed.low': number; 'seed.high': number } {
  if (!Number.isSafeInteger(seed)) {
    const problem = `seed must be a whole number of at most 2^53 - 1 in size, got ${quote(seed)}.`;
    throw new InputError(problem, { field: 'seed' });
  }
  return { 'seed.low': seed | 0, 'seed.high': Math.floor(seed / 2 ** 32) | 0 };
}

/** The start of a stream. Run the kernel with `seedParameters(seed)` among its parameters. */
export function randomStream(options: RandomStreamOptions = {}): RandomStream {
  const { stream = 0, index = row(), substream = 0 } = options;
  const zero = toInt(0);
  return threefry(
    [toInt(index), toInt(substream), toInt(stream), zero],
    [intParameter('seed.low'), intParameter('seed.high'), zero, zero],
  );
}

/** 32 random bits as a signed integer, by Blackman and Vigna's xoshiro128++. */
export function drawBits([s0, s1, s2, s3]: RandomStream): [Expr, RandomStream] {
  const word = add(bits.rotateLeft(add(s0, s3), 7), s0);
  const [even, odd] = [bits.xor(s2, s0), bits.xor(s3, s1)];
  return [
    word,
    [bits.xor(s0, odd), bits.xor(s1, even), bits.xor(even, bits.shiftLeft(s1, 9)), bits.rotateLeft(odd, 11)],
  ];
}
