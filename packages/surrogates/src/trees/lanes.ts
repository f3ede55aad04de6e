// `TreeAdder`'s method in WebAssembly, with trees as lanes: one lookup for an input serves eight of them.
import { unfusedDevice } from '@kolmo/kernel';
import { increase, control, f64, i32, i32x4, local, v128, type Code } from '@kolmo/kernel/target';
import { each, routineIn, type Routine } from '../wasm.js';
import { EXITS, isShallow, tabulate, TOGETHER, topOf } from './add-tree.js';
import { GROUP, SLOTS, type BinnedRows } from './bins.js';
import type { Tree } from './ensemble.js';

/** Bounds the memory, which can never be given back. */
const MOST_INPUTS = 128;
/** Memory holds the exits' values, each slot's open exits, and then each row's total followed by its bins. */
const TABLE_START = 8 * TOGETHER * EXITS;
const SLOT_BYTES = 4 * TOGETHER;
const PAGE_BYTES = 65_536;

const rowBytesOf = (inputs: number): number => 8 + 8 * Math.ceil(inputs / GROUP);

/** A routine of the addresses where the rows start and end. */
function codeFor(inputs: number): Code {
  const { get, set } = local;
  const [row, end, word, slot, firstOpen] = [0, 1, 2, 3, 4];
  const narrow = (input: number): Code => {
    const bin = i32.and(i32.shr_u(get(word), i32.const(8 * (input % 4))), i32.const(255));
    const part = (v: number): Code => {
      const open = v128.load(get(slot), TABLE_START + input * SLOTS * SLOT_BYTES + 16 * v);
      return set(firstOpen + v, input === 0 ? open : v128.and(get(firstOpen + v), open));
    };
    return (
      (input % 4 === 0 ? set(word, i32.load(get(row), 8 + input)) : '') +
      set(slot, i32.mul(bin, i32.const(SLOT_BYTES))) +
      each(TOGETHER / 4, part)
    );
  };
  let total = f64.load(get(row), 0);
  for (let tree = 0; tree < TOGETHER; tree++) {
    const exit = i32.clz(i32x4.extract_lane(get(firstOpen + (tree >> 2)), tree & 3));
    total = f64.add(total, f64.load(i32.shl(exit, i32.const(3)), 8 * EXITS * tree));
  }
  const step = each(inputs, narrow) + f64.store(get(row), 0, total) + increase(row, rowBytesOf(inputs));
  return control.loop(step + control.br_if(0, i32.ne(get(row), get(end))));
}

let memory: WebAssembly.Memory | undefined;
const routines: Routine[] = [];

/** Adds the first trees to the totals, as many as it can, and returns how many. */
export function addInLanes(rows: BinnedRows, trees: readonly Tree[], totals: Float64Array): number {
  const suits = rows.inputs <= MOST_INPUTS && trees.every(isShallow) && unfusedDevice();
  const whole = suits ? trees.length - (trees.length % TOGETHER) : 0;
  if (whole > 0) addAll(rows, trees.slice(0, whole), totals);
  return whole;
}

function addAll({ count, inputs, groups }: BinnedRows, trees: readonly Tree[], totals: Float64Array): void {
  const [start, rowBytes] = [TABLE_START + inputs * SLOTS * SLOT_BYTES, rowBytesOf(inputs)];
  const end = start + count * rowBytes;
  memory ??= new WebAssembly.Memory({ initial: 1 });
  memory.grow(Math.max(Math.ceil((end - memory.buffer.byteLength) / PAGE_BYTES), 0));
  const add = (routines[inputs] ??= routineIn(memory, 0, TOGETHER / 4, codeFor(inputs)));
  const [numbers, words] = [new Float64Array(memory.buffer), new Int32Array(memory.buffer)];
  for (let row = 0, at = start; row < count; row++, at += rowBytes) {
    numbers[at >> 3] = totals[row];
    for (let k = 0; k < 2 * groups.length; k++) words[(at >> 2) + 2 + k] = groups[k >> 1][2 * row + (k & 1)];
  }
  const open = new Int32Array(inputs * SLOTS);
  trees.forEach((tree, index) => {
    const [{ exits, splits }, lane] = [topOf(tree), index % TOGETHER];
    exits.forEach((node, exit) => (numbers[lane * EXITS + exit] = tree.values[node]));
    tabulate(open, splits, 0);
    for (let slot = 0, at = TABLE_START / 4 + lane; slot < open.length; slot++, at += TOGETHER)
      words[at] = open[slot];
    if (lane === TOGETHER - 1) add(start, end, 0, 0);
  });
  for (let row = 0, at = start; row < count; row++, at += rowBytes) totals[row] = numbers[at >> 3];
}
