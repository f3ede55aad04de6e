/** Bands of paths, by rank, as a share of all. The middle one of a normal sample is this many deviations wide. */
const BAND = { share: 0.1, deviations: 0.2513 };

/**
 * How far `after` moves a sample, as a share of the width on which its density varies, where that share is
 * largest. For a shifted normal sample it is the shift over the deviation; a sharp peak makes it more.
 * A sample that does not vary gives nothing.
 */
export function displacementFrom(before: Float64Array): ((after: Float64Array) => number) | undefined {
  const ranked = [...before.keys()].sort((a, b) => before[a] - before[b]);
  const size = Math.floor(BAND.share * before.length);
  const bands: { paths: number[]; deviation: number }[] = [];
  for (let start = 0; start + size < ranked.length; start += size >> 1) {
    const paths = ranked.slice(start, start + size);
    const [low, high] = [before[paths[0]], before[ranked[start + size]]];
    // Equal values are an atom, as at an absorbing bound, and no part of a density.
    const isSpread = before[paths[size >> 2]] - low > 1e-12 * Math.abs(low);
    if (isSpread) bands.push({ paths, deviation: (high - low) / BAND.deviations });
  }
  if (bands.length === 0) return undefined;
  return (after) =>
    bands.reduce((largest, { paths, deviation }) => {
      const moves = Float64Array.from(paths, (path) => after[path] - before[path]).sort();
      return Math.max(largest, Math.abs(moves[size >> 1]) / deviation);
    }, 0);
}
