// The randomized dependence coefficient (Lopez-Paz, Hennig and Schölkopf 2013): the largest canonical correlation
// between random sines of the ranks.
import { addMultiple, centred, dot, singularValues } from '@kolmo/math';
import { seededUniform } from '@kolmo/math/seeded';
import { uniformRanks } from '../ranks.js';
import { type Feature, rowsOf } from './variables.js';

const SINES = 20;
const SCALE = 1 / 6;
/** Such slow sines are nearly collinear. One that adds less than this share of itself adds only rounding. */
const RANK_TOLERANCE = 1e-7;

/** An orthonormal basis of the random sines, less their means. */
function basisOf(features: readonly Feature[], normal: () => number): Float64Array[] {
  const ranks = features.map(({ values }) => uniformRanks(values));
  const count = rowsOf(features);
  const scale = SCALE / (ranks.length + 1);
  const basis: Float64Array[] = [];
  for (let k = 0; k < SINES; k++) {
    const angles = new Float64Array(count).fill(scale * normal());
    for (const column of ranks) addMultiple(angles, scale * normal(), column);
    const sine = centred(angles.map(Math.sin));
    const before = Math.sqrt(dot(sine, sine));
    // One pass of Gram-Schmidt leaves too much of the earlier columns in so small a remainder.
    for (const unit of [...basis, ...basis]) addMultiple(sine, -dot(sine, unit), unit);
    const after = Math.sqrt(dot(sine, sine));
    if (after > RANK_TOLERANCE * before) basis.push(sine.map((value) => value / after));
  }
  return basis;
}

export function randomizedDependence(x: readonly Feature[], y: readonly Feature[], seed: number): number {
  const uniform = seededUniform(seed);
  const normal = (): number => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform());
  const [inX, inY] = [basisOf(x, normal), basisOf(y, normal)];
  if (inX.length === 0 || inY.length === 0) return 0;
  const values = Float64Array.from(inX.flatMap((u) => inY.map((v) => dot(u, v))));
  return Math.min(singularValues({ values, rows: inX.length, columns: inY.length }).values[0], 1);
}
