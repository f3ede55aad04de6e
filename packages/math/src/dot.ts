/** Dot product of two runs of one array. Four partial sums hide the latency of each addition. */
export function dotRuns(data: Float64Array, a: number, b: number, length: number): number {
  let s0 = 0;
  let s1 = 0;
  let s2 = 0;
  let s3 = 0;
  let i = 0;
  for (; i + 3 < length; i += 4) {
    s0 += data[a + i] * data[b + i];
    s1 += data[a + i + 1] * data[b + i + 1];
    s2 += data[a + i + 2] * data[b + i + 2];
    s3 += data[a + i + 3] * data[b + i + 3];
  }
  for (; i < length; i++) s0 += data[a + i] * data[b + i];
  return s0 + s1 + (s2 + s3);
}

export function dot(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

export function addMultiple(target: Float64Array, factor: number, source: Float64Array): void {
  for (let i = 0; i < target.length; i++) target[i] += factor * source[i];
}
