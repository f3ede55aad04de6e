const DIGIT_BITS = 11;
const DIGITS = 1 << DIGIT_BITS;
/** Below this, clearing the counts of a radix sort costs more than comparing. */
const RADIX_FROM = 200;

/** The positions of the values from least to greatest. Equal values keep their order. None may be NaN. */
export function sortingOrder(values: Float64Array): Uint32Array {
  const count = values.length;
  let order = new Uint32Array(count);
  for (let i = 0; i < count; i++) order[i] = i;
  if (count < RADIX_FROM) return order.sort((a, b) => values[a] - values[b] || a - b);

  let spare = new Uint32Array(count);
  const starts = new Uint32Array(DIGITS);
  for (const words of sortableWords(values)) {
    for (let shift = 0; shift < 32; shift += DIGIT_BITS) {
      starts.fill(0);
      for (let i = 0; i < count; i++) starts[(words[i] >>> shift) & (DIGITS - 1)]++;
      for (let digit = 0, total = 0; digit < DIGITS; digit++) {
        const size = starts[digit];
        starts[digit] = total;
        total += size;
      }
      for (let i = 0; i < count; i++) spare[starts[(words[order[i]] >>> shift) & (DIGITS - 1)]++] = order[i];
      [order, spare] = [spare, order];
    }
  }
  return order;
}

/** The low and high words of each number, changed so that they sort as unsigned integers do. */
function sortableWords(values: Float64Array): [low: Int32Array, high: Int32Array] {
  const [low, high] = [new Int32Array(values.length), new Int32Array(values.length)];
  const bits = new DataView(new ArrayBuffer(8));
  for (let i = 0; i < values.length; i++) {
    // Adding zero turns -0 into 0.
    bits.setFloat64(0, values[i] + 0);
    const sign = bits.getInt32(0) >> 31;
    high[i] = bits.getInt32(0) ^ (sign | (1 << 31));
    low[i] = bits.getInt32(4) ^ sign;
  }
  return [low, high];
}

export function gathered(values: Float64Array, order: ArrayLike<number>): Float64Array {
  const result = new Float64Array(order.length);
  for (let i = 0; i < result.length; i++) result[i] = values[order[i]];
  return result;
}

/** Where each run of equal values ends, in sorted values. */
export function runEnds(sorted: Float64Array): Uint32Array {
  const ends = new Uint32Array(sorted.length);
  let runs = 0;
  for (let i = 1; i <= sorted.length; i++)
    if (i === sorted.length || sorted[i] !== sorted[i - 1]) ends[runs++] = i;
  return ends.subarray(0, runs);
}

/** Ranks scaled into (0, 1), with a mean of one half. Equal values share their mean rank. */
export function uniformRanks(values: Float64Array): Float64Array {
  const order = sortingOrder(values);
  const ranks = new Float64Array(values.length);
  let start = 0;
  for (const end of runEnds(gathered(values, order))) {
    for (let i = start; i < end; i++) ranks[order[i]] = (start + end) / (2 * values.length);
    start = end;
  }
  return ranks;
}
