// A kernel's lanes are rows, which one point cannot fill. Here they are columns of a train's matrices instead.
import { increase, control, f64x2, i32, local, v128, type Code } from '@kolmo/kernel/target';
import { each, routineIn } from '../wasm.js';
import { BAND } from './evaluator.js';

/** Bands of columns whose sums stay in registers together. */
export const GROUP_BANDS = 6;
/** A group's plan: how many terms reach each number of its bands, from all down to one, and where its sums go. */
const PLAN_WORDS = GROUP_BANDS + 1;

/**
 * Sums one group after another. A term is the product of two numbers, whose places are the next of `pairs`, and it
 * multiplies the next of `weights`. The arguments are addresses: the plans end where the pairs begin, and the places
 * in both count from `base`.
 */
export type Multiply = (base: number, plans: number, pairs: number, weights: number) => void;

const VECTORS_IN_BAND = BAND / 2;
const SUMS = GROUP_BANDS * VECTORS_IN_BAND;
/** The arguments, then the locals. */
const [BASE, PLAN, PAIR, WEIGHT, PLANS_END, PAIRS_END, TERM, FIRST_SUM] = [0, 1, 2, 3, 4, 5, 6, 7];

const { get, set } = local;
const placeAt = (pointer: number, word: number): Code => i32.add(get(BASE), i32.load(get(pointer), 4 * word));

function termsReaching(bands: number): Code {
  const [first, second] = [0, 1].map((word) => v128.load_splat[8](placeAt(PAIR, word), 0));
  const addProduct = (v: number): Code =>
    set(FIRST_SUM + v, f64x2.add(get(FIRST_SUM + v), f64x2.mul(get(TERM), v128.load(get(WEIGHT), 16 * v))));
  const step =
    set(TERM, f64x2.mul(first, second)) +
    each(bands * VECTORS_IN_BAND, addProduct) +
    increase(WEIGHT, 8 * BAND * bands) +
    increase(PAIR, 8);
  const count = i32.load(get(PLAN), 4 * (GROUP_BANDS - bands));
  return (
    set(PAIRS_END, i32.add(get(PAIR), i32.mul(count, i32.const(8)))) +
    control.block(
      control.br_if(0, i32.eqz(count)) +
        control.loop(step + control.br_if(0, i32.ne(get(PAIR), get(PAIRS_END)))),
    )
  );
}

export function multiplyIn(memory: WebAssembly.Memory): Multiply {
  const group =
    each(SUMS, (v) => set(FIRST_SUM + v, v128.const([0, 0, 0, 0]))) +
    each(GROUP_BANDS, (k) => termsReaching(GROUP_BANDS - k)) +
    each(SUMS, (v) => v128.store(placeAt(PLAN, GROUP_BANDS), 16 * v, get(FIRST_SUM + v))) +
    increase(PLAN, 4 * PLAN_WORDS);
  const body =
    set(PLANS_END, get(PAIR)) + control.loop(group + control.br_if(0, i32.ne(get(PLAN), get(PLANS_END))));
  return routineIn(memory, 2, 1 + SUMS, body);
}
