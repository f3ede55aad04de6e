// The natural cubic spline, with its slopes limited so that it does not overshoot monotone data.

/** The slope at each of two or more nodes. */
export function monotoneSlopes(x: readonly number[], y: readonly number[]): number[] {
  const widths = x.slice(1).map((right, i) => right - x[i]);
  const secants = widths.map((width, i) => (y[i + 1] - y[i]) / width);
  return naturalSlopes(widths, secants).map((slope, node) => {
    const limit = slopeLimit(widths, secants, node);
    return slope * limit > 0 ? Math.sign(slope) * Math.min(Math.abs(slope), Math.abs(limit)) : 0;
  });
}

/** Continuous curvature, and none at the ends: a tridiagonal system, solved by elimination. */
function naturalSlopes(widths: readonly number[], secants: readonly number[]): number[] {
  const [upper, slopes]: number[][] = [[], []];
  for (let node = 0; node <= widths.length; node++) {
    const [left, right] = [widths[node - 1], widths[node]].map((width) => 1 / (width ?? Infinity));
    const pivot = 2 * (left + right) - left * (upper[node - 1] ?? 0);
    const load = 3 * (left * (secants[node - 1] ?? 0) + right * (secants[node] ?? 0));
    upper[node] = right / pivot;
    slopes[node] = (load - left * (slopes[node - 1] ?? 0)) / pivot;
  }
  for (let node = widths.length - 1; node >= 0; node--) slopes[node] -= upper[node] * slopes[node + 1];
  return slopes;
}

/**
 * The steepest slope allowed at a node, with the sign that it must have: Hyman's filter, as relaxed near
 * extremes by Dougherty, Edelman and Hyman (Mathematics of Computation 52, 1989).
 */
function slopeLimit(widths: readonly number[], secants: readonly number[], node: number): number {
  if (node === 0 || node === widths.length) return 3 * secants[Math.max(node - 1, 0)];
  const [before, after] = [secants[node - 1], secants[node]];
  const centred = (before * widths[node] + after * widths[node - 1]) / (widths[node - 1] + widths[node]);
  let limit = 3 * Math.min(Math.abs(before), Math.abs(after), Math.abs(centred));
  for (const [near, far, side] of [
    [node - 1, node - 2, 1],
    [node, node + 1, -1],
  ]) {
    if (far < 0 || far >= widths.length) continue;
    // The slope here of the parabola through this node and the next two on one side.
    const bend = secants[near] - secants[far];
    const oneSided = secants[near] + (bend * widths[near]) / (widths[near] + widths[far]);
    if ([oneSided, bend, side * (after - before)].every((value) => value * centred > 0)) {
      limit = Math.max(limit, 1.5 * Math.min(Math.abs(centred), Math.abs(oneSided)));
    }
  }
  return Math.sign(centred) * limit;
}
