import { seededUniform } from '@kolmo/math/seeded';

export function normals(count, seed) {
  const uniform = seededUniform(seed);
  return Float64Array.from(
    { length: count },
    () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform()),
  );
}

export function autoregressive(count, memory, seed) {
  let state = 0;
  return normals(count + 100, seed)
    .map((shock) => (state = memory * state + shock))
    .slice(100);
}

export const shareOf = (items, test) => items.filter(test).length / items.length;
export const seeds = (count) => Array.from({ length: count }, (_, k) => k + 1);
/** The most that a share of `count` trials strays above `level`, at three standard errors. */
export const ceiling = (level, count) => level + 3 * Math.sqrt((level * (1 - level)) / count);
