// The mutual information dimension (Sugiyama and Borgwardt 2013): dim X + dim Y - dim XY, where a dimension is
// the rate at which entropy grows as a grid is halved.
import { centred, dot } from '@kolmo/math';
import { correlation } from '../moments.js';
import { runEnds, uniformRanks } from '../ranks.js';
import { countLogs, entropy, runLengths } from './entropy.js';

/** The slope of the straightest stretch of entropies. `columns` lie in (0, 1). */
function informationDimension(columns: readonly Float64Array[], logs: Float64Array): number {
  const count = columns[0].length;
  const finest = Math.ceil(Math.log2(count));
  const bits = Float64Array.from({ length: finest + 1 }, (_, level) => {
    const side = 2 ** level;
    const cells = new Float64Array(count);
    for (const column of columns) {
      for (let i = 0; i < count; i++) cells[i] = cells[i] * side + Math.floor(column[i] * side);
    }
    return entropy(runLengths(runEnds(cells.sort())), logs) / Math.LN2;
  });
  // So many levels pass before a space-filling sample has a cell for each point.
  const width = Math.max(Math.ceil(finest / columns.length), 2);
  const levels = centred(Float64Array.from({ length: width }, (_, level) => level));
  const stretches = Array.from({ length: bits.length - width + 1 }, (_, k) => bits.subarray(k, k + width));
  const straightest = stretches.reduce((best, next) =>
    correlation(levels, next) > correlation(levels, best) + 1e-12 ? next : best,
  );
  return dot(levels, straightest) / dot(levels, levels);
}

export function mutualInformationDimension(x: Float64Array, y: Float64Array): number {
  const [u, v, logs] = [uniformRanks(x), uniformRanks(y), countLogs(x.length)];
  const [inX, inY, joint] = [[u], [v], [u, v]].map((columns) => informationDimension(columns, logs));
  return Math.min(Math.max(inX + inY - joint, 0), inX, inY, 1);
}
