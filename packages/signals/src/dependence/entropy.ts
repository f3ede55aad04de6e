/** c ln c for each count c up to `most`. The entropy of counts that add up to n is ln n - Σ c ln c / n. */
export function countLogs(most: number): Float64Array {
  const table = new Float64Array(most + 1);
  for (let count = 2; count <= most; count++) table[count] = count * Math.log(count);
  return table;
}

/** In nats. `logs` is `countLogs` of the counts' total. */
export function entropy(counts: Uint32Array, logs: Float64Array): number {
  const total = logs.length - 1;
  let sum = 0;
  for (let i = 0; i < counts.length; i++) sum += logs[counts[i]];
  return (logs[total] - sum) / total;
}

/** The lengths of runs, from where they end. */
export const runLengths = (ends: Uint32Array): Uint32Array =>
  ends.map((end, k) => end - (k > 0 ? ends[k - 1] : 0));
