/** The objective and its slope, `length` along a line. */
export interface Probe {
  readonly length: number;
  readonly value: number;
  readonly slope: number;
}

const [DECREASE, FLATTENING, MOST_PROBES] = [1e-4, 0.9, 20];

/** The minimum of the cubic through two probes, kept away from both. */
function between(a: Probe, b: Probe): number {
  const width = b.length - a.length;
  const mixed = a.slope + b.slope - (3 * (b.value - a.value)) / width;
  const root = Math.sign(width) * Math.sqrt(mixed ** 2 - a.slope * b.slope);
  const share = 1 - (b.slope + root - mixed) / (b.slope - a.slope + 2 * root);
  return a.length + width * (Number.isFinite(share) ? Math.min(Math.max(share, 0.1), 0.9) : 0.3);
}

/** A point that meets the strong Wolfe conditions, or else the best one found below `origin`, if any. */
export async function lineSearch<Point extends Probe>(
  origin: Probe,
  first: number,
  longest: number,
  resolution: number,
  probe: (length: number) => Promise<Point>,
): Promise<Point | undefined> {
  let best: Point | undefined;
  let beyond: Probe | undefined;
  for (let count = 0, length = Math.min(first, longest); count < MOST_PROBES; count++) {
    const [point, low] = [await probe(length), best ?? origin];
    const falls = point.value <= origin.value + DECREASE * length * origin.slope && point.value < low.value;
    if (falls && Number.isFinite(point.value + point.slope)) {
      if (Math.abs(point.slope) <= -FLATTENING * origin.slope) return point;
      if (point.slope * (length - low.length) > 0) beyond = low;
      best = point;
    } else beyond = point;
    // No gain within the bracket could then exceed the resolution.
    if (
      beyond
        ? -origin.slope * Math.abs(beyond.length - (best ?? origin).length) < resolution
        : length >= longest
    )
      break;
    length = beyond ? between(best ?? origin, beyond) : Math.min(4 * length, longest);
  }
  return best;
}
